import type { Point } from '../base/geometry.ts';

/** A line of `display-menu`. Null is a separator. */
export type MenuLine = { label: string; key?: string; disabled: boolean } | null;

/** One of tmux's `send-keys -X` commands, or `enter`. Answered with a text, which is empty, only if it filled a buffer. */
export interface CopyRequest {
  kind: 'copy';
  surfaceId: string;
  /** Of the terminal, for a pane that the client does not show. */
  width: number;
  height: number;
  command: string;
  argument?: string;
  count: number;
}

/** What a command can ask of an attached client. The answer may carry a text. */
export type ClientRequest =
  | { kind: 'message'; text: string; durationMs?: number; isError?: boolean }
  | { kind: 'action'; id: string }
  /** Its next key is looked up in this key table. */
  | { kind: 'table'; name: string }
  /** Answered with what was typed, or with no text if it was cancelled. */
  | { kind: 'prompt'; title: string; initial: string }
  /** Answered with a text only for yes. */
  | { kind: 'confirm'; question: string }
  /** Answered with the index of the chosen line. `at` is its top left corner in the pane area. */
  | { kind: 'menu'; title: string; lines: MenuLine[]; at?: Point }
  | CopyRequest;

export interface ClientAnswer {
  text?: string;
  error?: string;
}
