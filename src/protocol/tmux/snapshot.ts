import type { Axis, Rect } from '../../base/geometry.ts';
import type { ExitCode } from '../exit-code.ts';
import type { GlobalOptions, OptionValues } from './options.ts';

/* All that tmux's targets and formats can ask about, at one moment. Its tree has the shape of `system.tree`. */

export interface Variable {
  name: string;
  /** Null keeps it from new programs. */
  value: string | null;
  /** For formats alone. */
  hidden?: boolean;
}

/** A layout as tmux sees it: any number of cells in a row, with a line between each two. */
export type Cell = Rect & ({ pane: number } | { axis: Axis; cells: Cell[] });

interface Named {
  id: string;
  ref: string;
}

export interface TmuxSurface extends Named {
  selected: boolean;
  title: string | null;
  command: string;
  directory: string;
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
  /** By number. */
  workspaces: TmuxWindow[];
}

export interface TmuxClient {
  name: string;
  sessionId: string;
  cols: number;
  rows: number;
  readOnly: boolean;
}

export interface TmuxSnapshot {
  pid: number;
  /** Unix time, in seconds. */
  started: number;
  options: GlobalOptions;
  environment: Variable[];
  /** By name. */
  sessions: TmuxSession[];
  /** Session ids, the one last used first. */
  recentIds: string[];
  /** The one last used comes first. */
  clients: TmuxClient[];
  /** Where the caller's commands act, if it runs in a pane. */
  callerId?: string;
}

/** tmux's ids have the numbers of our refs. */
export const numberOf = ({ ref }: { ref: string }): number => Number(ref.slice(ref.indexOf(':') + 1));

/** An environment as a new program gets it. */
export function toEnvironment(variables: Variable[]): Record<string, string> {
  const values = new Map<string, string>();
  for (const { name, value, hidden } of variables) {
    if (value === null || hidden) values.delete(name);
    else values.set(name, value);
  }
  return Object.fromEntries(values);
}
