import { join } from 'node:path';
import { numberAt, parseJson, textAt } from '../base/files/json-value.ts';
import { MAX_AGENT_SETTINGS_BYTES, readTextFile, replaceFile } from '../base/files/text-file.ts';
import { CLAUDE_WINDOWS, RECORDED_LIMITS_VERSION, recordedLimitsPath } from '../protocol/claude-limits.ts';
import { claudeFolder } from '../protocol/paths.ts';

/** Set for the user's command, which may well call us in its turn. */
const NESTED = 'PROGRAMA_IN_STATUSLINE';
const ONLY_OURS = /^\S*programa['"]? statusline\s*$/;

function recordLimits(status: unknown): void {
  const windows = Object.keys(CLAUDE_WINDOWS).flatMap((key) => {
    const [used_percentage, resets_at] = ['used_percentage', 'resets_at'].map((name) =>
      numberAt(status, 'rate_limits', key, name),
    );
    return used_percentage === undefined ? [] : [[key, { used_percentage, resets_at }]];
  });
  // A session has none before its first response. That must not erase what another one recorded.
  if (windows.length === 0) return;
  const record = { version: RECORDED_LIMITS_VERSION, ...Object.fromEntries(windows), updated_at: Date.now() };
  try {
    replaceFile(recordedLimitsPath(), Buffer.from(JSON.stringify(record)), 0o600);
  } catch {
    // The status line matters more than the record.
  }
}

function commandIn(settingsFile: string): string | undefined {
  try {
    const text = readTextFile(settingsFile, MAX_AGENT_SETTINGS_BYTES)?.text ?? '';
    return textAt(parseJson(text), 'statusLine', 'command');
  } catch {
    return undefined;
  }
}

/** The command that Claude would have run, had ours not taken its place. */
function configuredCommand(status: unknown): string | undefined {
  if (process.env[NESTED]) return undefined;
  const project = textAt(status, 'workspace', 'project_dir');
  const files = [
    ...(project ? ['settings.local.json', 'settings.json'].map((name) => join(project, '.claude', name)) : []),
    join(claudeFolder(), 'settings.json'),
  ];
  return files.map(commandIn).find((command) => command && !ONLY_OURS.test(command));
}

function runCommand(command: string, input: Buffer): Promise<number> {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const env = { ...process.env, [NESTED]: '1' };
  const child = spawn('/bin/sh', ['-c', command], { env, stdio: ['pipe', 'inherit', 'inherit'] });
  // It need not read its input.
  child.stdin.on('error', () => {}).end(input);
  // Claude ends a status line that a newer one overtakes.
  process.once('SIGTERM', () => child.kill());
  return new Promise((resolve) => child.on('error', () => resolve(1)).on('exit', (code) => resolve(code ?? 1)));
}

/** Records the rate limits in Claude's status, and hands the same bytes to the user's own command. Returns its status. */
export async function passOnStatus(input: Buffer, given: string | undefined): Promise<number> {
  const status = parseJson(input.toString());
  const command = given ?? configuredCommand(status);
  const exitCode = command ? runCommand(command, input) : 0;
  recordLimits(status);
  return exitCode;
}
