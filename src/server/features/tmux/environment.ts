import type { Variable } from '../../../protocol/tmux/snapshot.ts';
import type { State } from '../../model/state.ts';
import { tmuxGlobals } from '../../model/tmux.ts';

/** What the server inherited, with what `set-environment -g` has changed. */
export function globalEnvironment(state: State, inherited: Record<string, string>): Variable[] {
  const { environment, unset } = tmuxGlobals(state);
  const changed = new Set([...unset, ...environment.map(({ name }) => name)]);
  const kept = Object.entries(inherited).filter(([name]) => !changed.has(name));
  return [...kept.map(([name, value]) => ({ name, value })), ...environment];
}
