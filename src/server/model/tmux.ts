import { effectiveOption, type GlobalOptions, type OptionValues } from '../../protocol/tmux/options.ts';
import type { Variable } from '../../protocol/tmux/snapshot.ts';
import type { Spot, State } from './state.ts';

/* What tmux commands have stored. Each part is made on first use. */

export interface TmuxGlobals {
  options: GlobalOptions;
  /** Changes to the server's own environment. */
  environment: Variable[];
  /** Names that were taken out of it. */
  unset: string[];
}

/** On a window, a workspace or a tab. */
export interface TmuxData {
  options?: OptionValues;
  environment?: Variable[];
}

export function tmuxGlobals(state: State): TmuxGlobals {
  state.tmux ??= { options: { server: {}, session: {}, window: {}, settings: {} }, environment: [], unset: [] };
  return state.tmux;
}

export function tmuxData(owner: { tmux?: TmuxData }): TmuxData {
  owner.tmux ??= {};
  return owner.tmux;
}

/** The value of a tmux option that is in force there. */
export function tmuxOption(state: State, name: string, { window, workspace, surface }: Partial<Spot> = {}): string {
  const own = { session: window?.tmux?.options, window: workspace?.tmux?.options, pane: surface?.tmux?.options };
  return effectiveOption(name, tmuxGlobals(state).options, own) ?? '';
}
