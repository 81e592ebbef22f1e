import { readFileSync, readlinkSync } from 'node:fs';
import { commandName } from './command-name.ts';
import type { Foreground, ProcessBackEnd } from './processes.ts';
import { psBackEnd } from './ps.ts';

/** The index of `tpgid` among the fields of `stat` that follow the name. */
const FOREGROUND_GROUP_FIELD = 5;

/** Processes end, and other users' are closed to us, at any moment. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function describe(pid: number): Foreground | undefined {
  const [argv0, ...args] = attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.split('\0') ?? [];
  if (!argv0) return undefined;
  const directory = attempt(() => readlinkSync(`/proc/${pid}/cwd`))?.replace(/ \(deleted\)$/, '');
  return { pid, command: commandName(argv0), args: args.slice(0, -1), directory };
}

function foregroundNow(pid: number): Foreground | undefined {
  // Between fork and exec the child is still a copy of the server, in the server's directory.
  if (attempt(() => readFileSync(`/proc/${pid}/cmdline`).equals(readFileSync('/proc/self/cmdline')))) return undefined;
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const group = Number(stat?.slice(stat.lastIndexOf(')') + 2).split(' ')[FOREGROUND_GROUP_FIELD]);
  return (group > 0 ? describe(group) : undefined) ?? describe(pid);
}

async function childrenOf(pid: number): Promise<string[]> {
  const pids = attempt(() => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'))?.match(/\d+/g);
  if (pids !== undefined) return (pids ?? []).flatMap((child) => describe(Number(child))?.command ?? []);
  // Not every kernel is built with that file.
  return psBackEnd.childrenOf(pid);
}

export const procBackEnd: ProcessBackEnd = {
  childrenOf,
  foregroundNow,
  foregroundOf: async (pid) => foregroundNow(pid),
};
