import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findExecutable } from '../../../base/files/executables.ts';
import { numberAt, parseJson, valueAt } from '../../../base/files/json-value.ts';
import { readTextFile } from '../../../base/files/text-file.ts';
import { CLAUDE_WINDOWS, RECORDED_LIMITS_VERSION, recordedLimitsPath } from '../../../protocol/claude-limits.ts';
import type { LimitWindow, ProviderLimits } from '../../../protocol/methods/usage.ts';
import { runProgram } from '../../host/run.ts';
import { limitWindow } from './tokens.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_AGE_MS = 3_600_000;
const MAX_AHEAD_MS = 60_000;
const SIGN_IN_TIMEOUT_MS = 5000;
/** Signed out, and a wrapper that found no program behind it. */
const ABSENT_EXIT_CODES = [1, 127];

interface Reading {
  updatedAt: number;
  windows: LimitWindow[];
  error?: string;
}

function readLimitsFile(path: string): Reading | undefined {
  try {
    const file = readTextFile(path, MAX_FILE_BYTES);
    if (!file) return undefined;
    const modifiedAt = statSync(path).mtimeMs;
    const record = parseJson(file.text);
    if (record === undefined) return { updatedAt: modifiedAt, windows: [], error: `${path} is not JSON` };
    if ((numberAt(record, 'version') ?? 0) > RECORDED_LIMITS_VERSION) return undefined;
    const windows = Object.entries(CLAUDE_WINDOWS).flatMap(([key, { label, minutes }]) =>
      limitWindow(label, {
        used: numberAt(record, key, 'used_percentage'),
        minutes,
        resetsAt: numberAt(record, key, 'resets_at'),
      }),
    );
    return windows.length > 0 ? { updatedAt: numberAt(record, 'updated_at') ?? modifiedAt, windows } : undefined;
  } catch {
    // Too large, or not a file.
    return undefined;
  }
}

/** The newest that can be read, else one that says why it cannot. */
function freshReading(): Reading | undefined {
  const now = Date.now();
  return [recordedLimitsPath(), join(homedir(), '.claude', 'tmp', 'rate-limits.json')]
    .flatMap((path) => readLimitsFile(path) ?? [])
    .filter(({ updatedAt }) => now - updatedAt <= MAX_AGE_MS && updatedAt - now <= MAX_AHEAD_MS)
    .sort((a, b) => Number(!!a.error) - Number(!!b.error) || b.updatedAt - a.updatedAt)[0];
}

export async function claudeLimits(): Promise<ProviderLimits | undefined> {
  const reading = freshReading();
  const claude = reading && findExecutable('claude', process.env.PATH ?? '', '/');
  if (!reading || !claude) return undefined;
  const { exitCode, stdout } = await runProgram(claude, ['auth', 'status'], { timeout: SIGN_IN_TIMEOUT_MS });
  if (ABSENT_EXIT_CODES.includes(exitCode ?? 0) || valueAt(parseJson(stdout), 'loggedIn') === false) return undefined;
  // Its output names the account, so none of it is passed on.
  const failure = exitCode === undefined ? 'did not answer' : `exited with status ${exitCode}`;
  const error = exitCode === 0 ? (reading.error ?? null) : `claude auth status ${failure}`;
  return { provider: 'claude', plan: null, credits: null, windows: error ? [] : reading.windows, error };
}
