import { ProgramaError } from '../../protocol/errors.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import { defineCommand, type Family } from '../command.ts';
import { UsageError } from '../errors.ts';
import { printable, rowsOr } from '../output.ts';
import { integer, operand, toggle } from '../params.ts';

const LAST_PORT = 65_535;

interface Row {
  port: number | null;
  pid: number;
  command: string;
  from?: string;
}

function groupsOf({ workspaces, left_running }: ResultOf<'ports.list'>): { heading: string; rows: Row[] }[] {
  const left = left_running.flatMap(({ ports, pid, command, workspace_title: from }) =>
    (ports.length > 0 ? ports : [null]).map((port) => ({ port, pid, command, from })),
  );
  return [
    ...workspaces.map(({ ref, title, ports }) => ({ heading: `${ref}  ${title}`, rows: ports })),
    ...(left.length > 0 ? [{ heading: 'Left running', rows: left }] : []),
  ];
}

const lineOf = ({ port, command, pid, from }: Row): string =>
  printable(`  ${port ? `:${port}  ` : ''}${command}  pid ${pid}${from ? `  from ${from}` : ''}`);

function onlyPidOn(port: number, listed: ResultOf<'ports.list'>): number {
  const rows = groupsOf(listed).flatMap((group) => group.rows.filter((row) => row.port === port));
  const [first, second] = rows;
  if (!first) throw new ProgramaError('not_found', `nothing from programa's terminals listens on port ${port}`);
  if (!second) return first.pid;
  const choices = printable(rows.map(({ command, pid }) => `${command} (pid ${pid})`).join(', '));
  throw new ProgramaError(
    'invalid_params',
    `${rows.length} processes listen on port ${port}: ${choices}. Choose one with --pid`,
  );
}

export const ports: Family = {
  title: 'Ports',
  commands: [
    defineCommand({
      name: 'list-ports',
      summary: "List the TCP ports that each workspace's programs listen on",
      async run(_, context) {
        const result = await context.call('ports.list', {});
        const lines = groupsOf(result).flatMap(({ heading, rows }) => [printable(heading), ...rows.map(lineOf)]);
        context.out.result(result, rowsOr('No listening ports', lines));
      },
    }),
    defineCommand({
      name: 'stop-port',
      summary: 'Stop the process that listens on a port',
      details: 'It gets SIGTERM, and SIGKILL if it still runs 3 s later. Only what list-ports shows can be stopped.',
      example: 'stop-port 3000',
      params: {
        port: operand(integer('port', 'The port', 1)),
        pid: integer('pid', 'The process, in place of a port', 1),
        'dry-run': toggle('Only say what would be stopped'),
      },
      async run({ port, pid: givenPid, 'dry-run': dry_run }, context) {
        if ((port === undefined) === (givenPid === undefined)) throw new UsageError('give either a port or --pid');
        if (port && port > LAST_PORT) throw new UsageError(`a port is at most ${LAST_PORT}`);
        const pid = givenPid ?? onlyPidOn(port as number, await context.call('ports.list', {}));
        const result = await context.call('ports.stop', { pid, dry_run });
        const what = printable(`pid ${pid} (${result.command} on :${result.ports.join(', :')})`);
        const sent = `Sent SIGTERM to ${what}. SIGKILL follows in 3 s if it is still running`;
        context.out.result(result, dry_run ? `Would send SIGTERM to ${what}` : sent);
      },
    }),
  ],
};
