import { expect } from 'vitest';
import { findCommand } from '../../src/cli/all-commands.ts';
import { commonFlags, readGlobals } from '../../src/cli/globals.ts';
import { readArgs } from '../../src/cli/params.ts';
import { parseWords } from '../../src/cli/parse.ts';
import { parseTmuxWords } from '../../src/cli/tmux/parse.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

export const UUID = '[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}';

/** A sandbox with the session `work`, and ways to run commands whose words hold no spaces. */
export async function started(...args: Parameters<typeof sandbox>) {
  const box = sandbox(...args);
  await box.start();
  return { box, ...commandsIn(box) };
}

export function commandsIn(box: Sandbox, env: Record<string, string> = {}) {
  const run = (line: string, more: string[]) => box.exec('programa', [...line.split(' '), ...more], { env });
  const ok = async (line: string, ...more: string[]) => {
    const result = await run(line, more);
    expect(result, line).toMatchObject({ code: 0, stderr: '' });
    return result.stdout.replace(/\n$/, '');
  };
  const json = async (line: string, ...more: string[]) => JSON.parse(await ok(`--json ${line}`, ...more));
  const fails = async (line: string, ...more: string[]) => {
    const result = await run(line, more);
    expect(result, line).toMatchObject({ code: 1, stdout: '' });
    return result.stderr.replace(/\n$/, '');
  };
  return { ok, json, fails };
}

/** Expects what follows `programa` on a line to parse, and returns its command. */
export function checkCommandLine(line: string) {
  const typed = [...line.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map((word) => word[1] ?? word[2] ?? word[0]);
  const found = findCommand(readGlobals(typed).words);
  expect(found, line).toBeDefined();
  const { command, rest } = found;
  if (command.forwardsFlags) return command;
  const parse = command.dialect === 'tmux' ? parseTmuxWords : parseWords;
  const params = { ...command.params, ...commonFlags };
  expect(() => readArgs(command.name, params, parse(command.name, params, rest)), line).not.toThrow();
  return command;
}
