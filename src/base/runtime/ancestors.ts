import { readFileSync } from 'node:fs';

export function parentFromProc(pid: number): number {
  // The program's name, in parentheses, may itself hold spaces and parentheses.
  const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
  return Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]);
}

export function parentFromPs(pid: number): number {
  // Loaded here, or every command would pay for it.
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  return Number(execFileSync('ps', ['-o', 'ppid=', '-p', String(pid)], { encoding: 'utf8', stdio: 'pipe' }));
}

/** This process and those above it, nearest first. */
export function readLineage(parentOf = process.platform === 'linux' ? parentFromProc : parentFromPs): number[] {
  const pids = [process.pid];
  try {
    for (let pid = process.ppid; pid > 1; pid = parentOf(pid)) pids.push(pid);
  } catch {
    // An ancestor has just ended, or is hidden from us. The nearer ones still count.
  }
  return pids;
}
