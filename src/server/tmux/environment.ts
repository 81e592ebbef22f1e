import type { Variable } from '../../protocol/tmux/snapshot.ts';
import type { State, Window } from '../model/state.ts';
import { tmuxGlobals } from '../model/tmux.ts';

/** The server's own environment, with what `set-environment -g` has changed. */
export function globalEnvironment(state: State, inherited = process.env): Variable[] {
  const { environment, unset } = tmuxGlobals(state);
  const changed = new Set([...unset, ...environment.map(({ name }) => name)]);
  const kept = Object.entries(inherited).filter(([name]) => !changed.has(name));
  return [...kept.map(([name, value = '']) => ({ name, value })), ...environment];
}

/** What a new program of that window inherits. */
export function withSetVariables(state: State, window: Window, inherited: NodeJS.ProcessEnv): Record<string, string> {
  const values = new Map<string, string>();
  for (const { name, value, hidden } of [...globalEnvironment(state, inherited), ...(window.tmux?.environment ?? [])]) {
    if (value === null || hidden) values.delete(name);
    else values.set(name, value);
  }
  return Object.fromEntries(values);
}
