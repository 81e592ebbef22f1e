import type { ListeningSocket } from './listening.ts';
import { procBackEnd } from './proc.ts';
import type { ProcessDetails, ProcessTable } from './process-table.ts';
import { psBackEnd } from './ps.ts';

/** The process that a terminal's keys go to. */
export interface Foreground {
  pid: number;
  command: string;
  /** After the program's name. `ps` cannot show where one with a space in it ends. */
  args: string[];
  directory: string | undefined;
}

/** What we ask the system about processes. Linux answers from `/proc`, macOS through `ps` and `lsof`. */
export interface ProcessBackEnd {
  /** The leader of the foreground group on the terminal of `pid`, or that process itself if the leader has gone. */
  foregroundOf(pid: number): Promise<Foreground | undefined>;
  /** The same, on a system that can answer without starting a program. */
  foregroundNow?(pid: number): Foreground | undefined;
  /** When a live process started, on a system that can answer without starting a program. */
  startTimeNow?(pid: number): number | undefined;
  /** The names of its children. */
  childrenOf(pid: number): Promise<string[]>;
  /** Every process that we can see. It is empty if the system could not be asked. */
  table(): Promise<ProcessTable>;
  /** The TCP ports that these processes listen on. */
  listeningOf(pids: number[]): Promise<ListeningSocket[]>;
  /** Undefined if it has ended. */
  detailsOf(pid: number, variableNames: string[]): Promise<ProcessDetails | undefined>;
}

export const processes: ProcessBackEnd = process.platform === 'linux' ? procBackEnd : psBackEnd;
