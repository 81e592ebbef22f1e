import { createInterface } from 'node:readline/promises';
import { Chalk, supportsColor } from 'chalk';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { HookAgent } from '../../agents/index.ts';
import { remoteCaller } from '../../cli/caller.ts';
import type { Direction } from '../../cli/commands/integrations.ts';
import type { Output } from '../../cli/output.ts';
import { hasTerminal, printError, printLine } from '../../cli/stdio.ts';
import { applyChanges, type Change, isNeeded, planChanges } from './changes.ts';

export { listIntegrations } from './status.ts';

function diffOf({ path, before, after }: Change): string {
  const [from, to] = [before ? path : '/dev/null', after === undefined ? '/dev/null' : path];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(from, to, before?.text ?? '', after ?? '', undefined, undefined, options);
}

/** Coloured if the terminal allows. The file's own control characters do not reach it. */
function forReading(diff: string): string {
  const chalk = new Chalk({ level: supportsColor && !process.env.NO_COLOR ? 1 : 0 });
  return diff
    .trimEnd()
    .replace(/(?![\t\n])\p{Cc}/gu, '')
    .replace(/^\+.*/gm, (line) => chalk.green(line))
    .replace(/^-.*/gm, (line) => chalk.red(line));
}

async function confirm(): Promise<void> {
  if (!hasTerminal() || remoteCaller())
    throw new Error('nothing was changed: there is no terminal to ask on, so pass --yes');
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  const answer = await Promise.race([lines.question('Make this change? [y/N] '), ended]);
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('nothing was changed');
}

function summary({ name, hooks }: HookAgent, direction: Direction, changed: boolean): string {
  if (!changed) return `OK The ${name} integration is ${direction === 'install' ? 'already' : 'not'} installed`;
  if (direction === 'uninstall') return `OK Removed the ${name} integration`;
  const next = hooks.afterInstall ?? `It applies from the next start of ${name}.`;
  return `OK Installed the ${name} integration. ${next}`;
}

export async function changeIntegration(
  agent: HookAgent,
  direction: Direction,
  yes: boolean,
  out: Output,
): Promise<void> {
  const changes = planChanges(agent, direction).filter(isNeeded);
  const diff = changes.map(diffOf).join('');
  const changed = changes.length > 0;
  if (changed && !out.wantsJson) printLine(forReading(diff));
  else if (changed && !yes) printError(forReading(diff));
  if (changed && !yes) await confirm();
  applyChanges(changes, direction);
  out.result(
    { agent: agent.id, changed, paths: changes.map(({ path }) => path), diff },
    summary(agent, direction, changed),
  );
}
