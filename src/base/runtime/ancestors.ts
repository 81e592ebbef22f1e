import { readStat } from './proc-files.ts';

export const parentFromProc = (pid: number): number => readStat(pid)?.parent ?? 0;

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
