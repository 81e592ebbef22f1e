import type { EventEmitter } from 'node:events';
import type { ExitCode } from '../../../protocol/exit-code.ts';
import type { VirtualTerminal } from '../../../vt/terminal.ts';
import type { Foreground } from '../../host/process-table.ts';
import type { Spot, TerminalSurface } from '../../model/state.ts';
import type { Pty } from './pty.ts';

/** What happens in a terminal. Its output has `onOutput`. */
export interface TerminalHooks {
  /** A new program runs. */
  started: [];
  /** The program of an earlier server is about to be read again. */
  resumed: [];
  /** Bytes have come from the program, and are not parsed yet. */
  read: [Uint8Array];
  /** Something is about to change the screen: bytes, or a new size. */
  step: [Uint8Array | { cols: number; rows: number }];
  /** A script is about to send text. A listener refuses it by throwing. */
  sending: [{ answer_prompt: boolean }];
  /** Input has been written to the program. */
  input: [Uint8Array];
  title: [];
  bell: [];
  clipboard: [base64: string];
  resized: [];
  /** The process in front has been looked at. */
  foreground: [Foreground];
  /** It has printed lately, and its surface's directory is up to date. */
  active: [];
  /** A person has come back to it from another program. */
  focused: [];
  /** Its program has ended, and its tab is about to leave the model. */
  leaving: [Spot, cause: ExitCause];
  exit: [];
  /** Its program has exited with that code or, without one, has been replaced or closed. */
  programGone: [code?: ExitCode];
  /** Its surface has gone. The screen can still be read. */
  close: [];
  disposed: [];
}

/** `asked`: by keys. `killed`: it seems so, as in a shutdown. `finished`: by itself, as far as can be told. */
export type ExitCause = 'asked' | 'finished' | 'killed';

/** A terminal, as its own parts see it. */
export interface Device {
  readonly surface: TerminalSurface;
  readonly vt: VirtualTerminal;
  readonly pty: Pty | undefined;
  readonly hooks: EventEmitter<TerminalHooks>;
  write(bytes: Uint8Array): void;
  setTitle(title: string): void;
  onOutput(listener: () => void): () => void;
}
