import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { allPids, attempt, childPidsOf, readProcFile, readStat } from '../../base/runtime/proc-files.ts';
import { listeningByProc } from './listening.ts';
import type { Foreground, ProcessBackEnd, ProcessDetails, ProcessRow } from './process-table.ts';
import { commandName, hangUpFrom, ProcessTable } from './process-table.ts';
import { psBackEnd } from './ps.ts';

const MS_PER_TICK = 10;
const DELETED = / \(deleted\)$/;
/** Reading this many takes a millisecond or two. Then the panes get their turn. */
const PROCESSES_PER_TURN = 64;

function describe(pid: number): Foreground | undefined {
  const [argv0, ...args] = readProcFile(pid, 'cmdline')?.split('\0') ?? [];
  if (!argv0) return undefined;
  const directory = attempt(() => readlinkSync(`/proc/${pid}/cwd`))?.replace(DELETED, '');
  return { pid, command: commandName(argv0), args: args.slice(0, -1), directory };
}

function foregroundNow(pid: number): Foreground | undefined {
  // Between fork and exec the child is still a copy of the server, in the server's directory.
  if (attempt(() => readFileSync(`/proc/${pid}/cmdline`).equals(readFileSync('/proc/self/cmdline')))) return undefined;
  const group = readStat(pid)?.foregroundGroup ?? 0;
  return (group > 0 ? describe(group) : undefined) ?? describe(pid);
}

async function childrenOf(pid: number): Promise<string[]> {
  return childPidsOf(pid)?.flatMap((child) => describe(child)?.command ?? []) ?? psBackEnd.childrenOf(pid);
}

function rowOf(pid: number): ProcessRow | undefined {
  const stat = readStat(pid);
  const uid = attempt(() => statSync(`/proc/${pid}`).uid);
  if (!stat || uid === undefined || stat.isZombie) return undefined;
  const { name, parent, group, terminal, startTicks } = stat;
  const leadsSession = stat.session === pid;
  return {
    pid,
    parentPid: parent,
    groupId: group,
    leadsSession,
    uid,
    name,
    terminal,
    startTime: startTicks * MS_PER_TICK,
  };
}

async function table(): Promise<ProcessTable> {
  const pids = allPids();
  const rows: ProcessRow[] = [];
  while (pids.length > 0) {
    rows.push(...pids.splice(0, PROCESSES_PER_TURN).flatMap((pid) => rowOf(pid) ?? []));
    await new Promise(setImmediate);
  }
  return new ProcessTable(rows);
}

async function detailsOf(pid: number, variableNames: string[]): Promise<ProcessDetails | undefined> {
  // Off the event loop, since these two wait for a process that is stuck in the kernel.
  const read = (name: string): Promise<string> => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
  const [commandLine, environment] = await Promise.all([read('cmdline'), read('environ')]);
  const status = readProcFile(pid, 'status');
  if (!status || !commandLine) return undefined;
  const entries = environment.split('\0');
  const valueFor = (name: string): string | undefined =>
    entries.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1);
  return {
    commandLine: commandLine.replaceAll('\0', ' ').trim(),
    executable: attempt(() => readlinkSync(`/proc/${pid}/exe`))?.replace(DELETED, ''),
    variables: Object.fromEntries(variableNames.map((name) => [name, valueFor(name)])),
    readsPipe: /^(pipe|socket):/.test(attempt(() => readlinkSync(`/proc/${pid}/fd/0`)) ?? ''),
    hangUp: hangUpFrom(/^SigIgn:\s*(\w+)/m.exec(status)?.[1], /^SigCgt:\s*(\w+)/m.exec(status)?.[1]),
  };
}

export const procBackEnd: ProcessBackEnd = {
  table,
  listeningOf: listeningByProc,
  detailsOf,
  childrenOf,
  foregroundNow,
  startTimeNow: (pid) => rowOf(pid)?.startTime,
  foregroundOf: async (pid) => foregroundNow(pid),
};
