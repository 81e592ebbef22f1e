import type { AttachRequest } from '../../protocol/attach-request.ts';
import type { ErrorCode, ErrorData } from '../../protocol/errors.ts';
import type { ParamsOf } from '../../protocol/methods/index.ts';

/*
 * What two programas say to each other through ssh. The far one, `programa __remote`, greets with a random mark, and
 * is sent one request as a line of JSON. From then on its stdout carries a command's output or a server's frames, and
 * among those its own messages: the mark, JSON and a newline. So a command needs no code for other machines, if it reads
 * stdin with `readInput`.
 */

export const REMOTE_COMMAND = '__remote';
export const REMOTE_PROTOCOL_VERSION = 1;
/** Followed by the version, a space and the mark. Whatever comes before it is a start-up file's noise. */
export const GREETING = 'programa-remote ';
export const HEARTBEAT_MS = 2000;

/** The flags that choose a socket, as they were typed. */
export interface SocketFlags {
  socket?: string;
  name?: string;
}

/** They describe the caller's terminal, as with `ssh -t`. */
interface TerminalVariables {
  TERM?: string;
  COLORTERM?: string;
}

export type RemoteRequest =
  | { type: 'run'; argv: string[]; hasTerminal: boolean; env: TerminalVariables }
  | { type: 'connect'; flags: SocketFlags; start: boolean };

/** The answer to `wants-input`. It is one line, so that a broken connection cannot pass for the end of the input. */
export interface RemoteInput {
  base64: string;
}

/** What a client must not take from its own machine. */
export interface RemoteMachine {
  /** The release that is installed there. */
  release: string;
  installation: ParamsOf<'system.restart'>;
  socketPath: string;
  home: string;
  /** No server was running until this connection, so any programs are new ones. */
  startedServer: boolean;
  /** An agent that ssh forwards. */
  sshAuthSock?: string;
  /** The variables of this login. Release 0.2.0 does not tell them. */
  env?: NodeJS.ProcessEnv;
}

export type RemoteMessage =
  | { type: 'alive' }
  | { type: 'wants-input' }
  /** Both directions now belong to the server. A command that ends by attaching says to what. */
  | { type: 'connected'; machine: RemoteMachine; attach?: AttachRequest }
  | { type: 'failed'; code: ErrorCode; message: string; data?: ErrorData }
  | { type: 'exit'; code: number };
