import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { SocketChoice } from '../../protocol/paths.ts';

/** A warning costs a feature. With an error, programa does not work. */
export type Finding = { status: 'ok'; message: string } | { status: 'warning' | 'error'; message: string; fix: string };

export interface Surroundings {
  socket: SocketChoice;
  env: NodeJS.ProcessEnv;
}

/** Looks at one thing, and changes nothing. */
export interface Check {
  /** Scripts match on it. */
  id: string;
  run(surroundings: Surroundings): Finding | Finding[] | Promise<Finding | Finding[]>;
}

export const ok = (message: string): Finding => ({ status: 'ok', message });
export const warning = (message: string, fix: string): Finding => ({ status: 'warning', message, fix });
export const failure = (message: string, fix: string): Finding => ({ status: 'error', message, fix });

export const PATIENCE_MS = 3000;

/** Throws if the program is absent, fails or is slow. */
export async function outputOf(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  return (await promisify(execFile)(program, args, { env, timeout: PATIENCE_MS })).stdout.trim();
}
