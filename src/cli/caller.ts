import { readFileSync } from 'node:fs';
import type { AttachRequest } from '../protocol/attach-request.ts';

/** Whoever runs this command from another machine, with `--host`. */
export interface RemoteCaller {
  hasTerminal: boolean;
  readInput(): Promise<Buffer>;
  /** Has their own client attach, and serves it until it leaves. */
  attach(socketPath: string, request: AttachRequest): Promise<never>;
}

declare global {
  /** A global, since each bundle has its own copy of this module. */
  var programaRemoteCaller: RemoteCaller | undefined;
}

export const remoteCaller = (): RemoteCaller | undefined => globalThis.programaRemoteCaller;

export function actFor(caller: RemoteCaller): void {
  globalThis.programaRemoteCaller = caller;
}

/** All of the caller's stdin. */
export const readInput = async (): Promise<Buffer> => remoteCaller()?.readInput() ?? readFileSync(0);
