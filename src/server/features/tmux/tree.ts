import type { Rect } from '../../../base/geometry.ts';
import type { ExitCode } from '../../../protocol/exit-code.ts';
import type { GlobalOptions, OptionValues } from '../../../protocol/tmux/options.ts';
import type { Cell, Variable } from '../../../protocol/tmux/snapshot.ts';
import type { Found } from '../../../protocol/tmux/target.ts';
import type { Foreground } from '../../host/process-table.ts';
import type { ViewOf } from '../../model/state.ts';

/* All that tmux's targets and formats can ask about. It has the shape of `system.tree`. */

interface Named {
  id: string;
  ref: string;
}

export interface TmuxSurface extends Named {
  selected: boolean;
  title: string | null;
  /** These two are as last seen, and `front` asks the system. */
  command: string;
  directory: string;
  front?: Foreground;
  startCommand: string[];
  startDirectory: string;
  exitCode: ExitCode | null;
  options: OptionValues;
  /** Markdown and review panes have none. */
  terminal?: {
    pid?: number;
    tty?: string;
    cursor: { x: number; y: number; visible: boolean };
    /** When it last printed: Unix time, in seconds. */
    activity: number;
    historySize: number;
    historyBytes: number;
    isAlternate: boolean;
    /** The mode in which its program hears the mouse, else 0. */
    mouse: number;
    isInMode: boolean;
    isPiped: boolean;
  };
}

export interface TmuxPane extends Named {
  index: number;
  focused: boolean;
  previous: boolean;
  /** With its tab row. */
  frame: Rect;
  content: Rect;
  /** Its frame when no pane is zoomed. */
  tile: Rect;
  surfaces: TmuxSurface[];
}

export interface TmuxWindow extends Named {
  number: number;
  title: string;
  selected: boolean;
  previous: boolean;
  zoomed: boolean;
  layout: Cell;
  options: OptionValues;
  panes: TmuxPane[];
}

export interface TmuxSession extends Named {
  name: string;
  /** The one that a command acts on when nothing names another. */
  key: boolean;
  cols: number;
  rows: number;
  /** Unix time, in seconds. */
  created: number;
  directory: string;
  options: OptionValues;
  environment: Variable[];
  /** Our window. The sessions of a group have the same one, and each its own `viewOf`. */
  windowId: string;
  viewOf: ViewOf;
  /** The name of its group, if it is in one. */
  group?: string;
  /** By number. */
  workspaces: TmuxWindow[];
}

export interface TmuxSnapshot {
  options: GlobalOptions;
  environment: Variable[];
  /** By name. */
  sessions: TmuxSession[];
}

/** A session, one of its windows, a pane of that, and a tab of the pane. */
export type Place = Found<TmuxSession>;
