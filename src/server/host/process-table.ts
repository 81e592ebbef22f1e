import { existsSync } from 'node:fs';
import { basename } from 'node:path';

/** A live process. Those that have ended and wait for their parent are not listed. */
export interface ProcessRow {
  pid: number;
  parentPid: number;
  groupId: number;
  /** It has called `setsid`, as a daemon does. */
  leadsSession: boolean;
  /** The effective one. */
  uid: number;
  name: string;
  /** Names its controlling terminal, if it has one. Only for comparing. */
  terminal: string | undefined;
  /** In milliseconds, from a zero of the back end's own. With the pid, it tells a process from any that reuses that. */
  startTime: number;
}

/** What takes more work to find out about one process. */
export interface ProcessDetails {
  commandLine: string;
  /** The path of the program, whatever title it has given itself. */
  executable: string | undefined;
  /** Of those asked for, the ones that it was started with. */
  variables: Record<string, string | undefined>;
  /** Its stdin is a pipe or a socket. */
  readsPipe: boolean;
  /** What it does with SIGHUP. Undefined where the system does not tell. */
  hangUp: 'ignored' | 'caught' | 'default' | undefined;
}

/** From the sets of ignored and caught signals, in hex. SIGHUP is their lowest bit. */
export function hangUpFrom(ignored: string | undefined, caught: string | undefined): ProcessDetails['hangUp'] {
  if (!ignored || !caught) return undefined;
  const hasHangUp = (set: string): boolean => /[13579bdf]$/i.test(set);
  if (hasHangUp(ignored)) return 'ignored';
  return hasHangUp(caught) ? 'caught' : 'default';
}

/** The machine's processes at one moment, as a tree. */
export class ProcessTable {
  private readonly byPid = new Map<number, ProcessRow>();
  private readonly byParent = new Map<number, ProcessRow[]>();

  constructor(readonly rows: ProcessRow[]) {
    for (const row of rows) {
      this.byPid.set(row.pid, row);
      const siblings = this.byParent.get(row.parentPid);
      if (siblings) siblings.push(row);
      else this.byParent.set(row.parentPid, [row]);
    }
  }

  get(pid: number): ProcessRow | undefined {
    return this.byPid.get(pid);
  }

  /** The same process as in an earlier table, and not another with its pid. */
  find({ pid, startTime }: ProcessRow): ProcessRow | undefined {
    const row = this.get(pid);
    return row?.startTime === startTime ? row : undefined;
  }

  /** A process and all below it. */
  treeOf(pid: number): ProcessRow[] {
    const root = this.get(pid);
    return root ? this.withDescendants([root]) : [];
  }

  /** These processes and all below them. One that is reached from its parent comes after it. */
  withDescendants(roots: ProcessRow[]): ProcessRow[] {
    const found = new Set(roots);
    for (const { pid } of found) for (const child of this.byParent.get(pid) ?? []) found.add(child);
    return [...found];
  }
}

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

/** A TCP port that a process listens on. One that has it on several addresses is there for each. */
export interface ListeningSocket {
  pid: number;
  port: number;
}

/** A program's name from its `argv[0]`, which a login shell starts with a dash, and some programs fill with words. */
export function commandName(argv0: string): string {
  const [firstWord = ''] = argv0.split(' ');
  const isOnePath = firstWord === argv0 || (argv0.startsWith('/') && existsSync(argv0));
  return basename(isOnePath ? argv0 : firstWord).replace(/^-|:$/g, '');
}
