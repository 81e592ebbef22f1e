import type { Report } from '../../cli/commands/setup.ts';
import { counted, printable } from '../../cli/output.ts';
import { messageOf } from '../../protocol/errors.ts';
import { agents } from './agents.ts';
import { type Check, type Finding, failure, type Surroundings } from './check.ts';
import { installChecks } from './install.ts';
import { serverChecks } from './server.ts';
import { settingsChecks } from './settings.ts';
import { terminalChecks } from './terminal.ts';

/** In the order of the report. */
const CHECKS: readonly Check[] = [...installChecks, ...serverChecks, ...settingsChecks, ...terminalChecks, agents];

async function findingsOf({ id, run }: Check, surroundings: Surroundings): Promise<(Finding & { id: string })[]> {
  try {
    return [await run(surroundings)].flat().map((finding) => ({ id, ...finding }));
  } catch (error) {
    return [{ id, ...failure(messageOf(error), 'Put that right, and run programa doctor again') }];
  }
}

export async function runDoctor(surroundings: Surroundings): Promise<Report> {
  const checks = (await Promise.all(CHECKS.map((check) => findingsOf(check, surroundings)))).flat();
  const width = Math.max(...checks.map(({ id }) => id.length));
  const lines = checks.flatMap((finding) => {
    const start = `${finding.status.padEnd(7)}  ${finding.id.padEnd(width)}  `;
    return [start + finding.message, ...('fix' in finding ? [' '.repeat(start.length) + finding.fix] : [])];
  });
  const count = (wanted: Finding['status']): number => checks.filter(({ status }) => status === wanted).length;
  const total = `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}`;
  const failed = count('error') > 0;
  return { result: { ok: !failed, checks }, text: [...lines.map(printable), '', total].join('\n'), failed };
}
