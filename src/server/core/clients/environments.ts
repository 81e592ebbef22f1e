import { matchesGlob } from '../../../protocol/tmux/glob.ts';
import { optionRow } from '../../../protocol/tmux/options.ts';
import type { Variable } from '../../../protocol/tmux/snapshot.ts';
import type { State, Window } from '../../model/state.ts';
import type { Connection } from '../socket/connection.ts';

const OPTION = 'update-environment';

type Variables = Record<string, string>;

function patternsFor(state: State, window: Window): string[] {
  for (const options of [window.tmux?.options, state.tmux?.options.session]) {
    const items = Object.entries(options ?? {}).filter(([key]) => key.startsWith(`${OPTION}[`));
    if (items.length > 0) return items.map(([, pattern]) => pattern).filter(Boolean);
  }
  return optionRow(OPTION)?.default.split(',') ?? [];
}

/**
 * tmux's `update-environment`: new terminals get `DISPLAY` and the like from the client that last came to their window.
 * None of it is saved, since it describes a login that a reboot ends.
 */
export class ClientEnvironments {
  /** The newest last. */
  private readonly reported = new Map<Connection, Variables>();
  private readonly taken = new WeakMap<Window, Variable[]>();

  constructor(private readonly core: { state: State }) {}

  report(connection: Connection, variables: Variables): void {
    if (!this.reported.has(connection)) connection.onClose(() => this.reported.delete(connection));
    this.reported.set(connection, variables);
  }

  /** A client has come to this window. Its values replace those that were set there. */
  update(window: Window, connection: Connection): void {
    const variables = this.reported.get(connection);
    if (!variables) return;
    const chosen = this.chosenFor(window, variables);
    this.taken.set(window, chosen);
    if (window.tmux?.environment) window.tmux.environment = without(window.tmux.environment, chosen);
  }

  forget(window: Window, name: string): void {
    this.taken.set(window, without(this.fromClient(window), [{ name }]));
  }

  /** A window's own variables: a client's, and those of `set-environment`. */
  of(window: Window): Variable[] {
    const own = window.tmux?.environment ?? [];
    return [...without(this.fromClient(window), own), ...own];
  }

  /** A window's first terminal starts before any client is there, so it goes by the newest client. */
  private fromClient(window: Window): Variable[] {
    const newest = [...this.reported.values()].at(-1);
    return this.taken.get(window) ?? (newest ? this.chosenFor(window, newest) : []);
  }

  /** A variable that the client lacks is removed. */
  private chosenFor(window: Window, variables: Variables): Variable[] {
    return patternsFor(this.core.state, window).flatMap((pattern): Variable[] => {
      const isGlob = /[*?[]/.test(pattern);
      const matches = Object.entries(variables).filter(([name]) =>
        isGlob ? matchesGlob(pattern, name) : name === pattern,
      );
      return matches.length > 0 ? matches.map(([name, value]) => ({ name, value })) : [{ name: pattern, value: null }];
    });
  }
}

const without = (variables: Variable[], others: { name: string }[]): Variable[] =>
  variables.filter(({ name }) => !others.some((other) => other.name === name));
