import { openSync } from 'node:fs';
import type { Options } from 'execa';
import { highestPtyDescriptor } from '../terminals/pty.ts';

const DEFAULT_TIMEOUT_MS = 10_000;

export interface RunResult {
  /** Undefined if it could not start, or was ended. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

let nullDescriptor: number | undefined;

/**
 * The only way in which the server starts a program outside a terminal. A child that inherited the PTY masters would
 * keep closed panes alive, so each descriptor up to the highest master is covered with /dev/null.
 */
export async function runProgram(
  file: string,
  args: string[],
  options: Pick<Options, 'cwd' | 'env' | 'extendEnv' | 'timeout' | 'cancelSignal' | 'maxBuffer'> = {},
): Promise<RunResult> {
  const { execa } = await import('execa');
  nullDescriptor ??= openSync('/dev/null', 'r+');
  const covers = new Array(highestPtyDescriptor() - 2).fill(nullDescriptor);
  const stdio = ['ignore', 'pipe', 'pipe', ...covers] as unknown as ['ignore', 'pipe', 'pipe'];
  const result = await execa(file, args, { timeout: DEFAULT_TIMEOUT_MS, ...options, stdio, reject: false });
  return { exitCode: result.exitCode, stdout: result.stdout ?? '', stderr: result.stderr ?? '' };
}
