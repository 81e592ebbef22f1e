import { isAlive, processes } from '../../host/processes.ts';

const CHECK_INTERVAL_MS = 1000;
/** A program's last output, or the key that ends it, comes just before its end. */
const AFTER_ACTIVITY_MS = 40;

export interface ProcessIdentity {
  pid: number;
  /** Tells it from a later process with its pid, where the system can say so at once. */
  startTime?: number;
}

export function stillRuns({ pid, startTime }: ProcessIdentity): boolean {
  return startTime === undefined ? isAlive(pid) : processes.startTimeNow?.(pid) === startTime;
}

const watches = new Set<ExitWatch>();
let sharedTimer: NodeJS.Timeout | undefined;

/** Only its parent is told when a process ends. For the programs of an earlier server, we have to look. */
export class ExitWatch {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly identity: ProcessIdentity,
    private readonly onExit: () => void,
  ) {
    watches.add(this);
    sharedTimer ??= setInterval(() => {
      for (const watch of watches) watch.check();
    }, CHECK_INTERVAL_MS);
    this.checkSoon();
  }

  checkSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.check();
    }, AFTER_ACTIVITY_MS);
  }

  check(): void {
    if (!watches.has(this) || stillRuns(this.identity)) return;
    watches.delete(this);
    if (watches.size === 0) {
      clearInterval(sharedTimer);
      sharedTimer = undefined;
    }
    this.onExit();
  }
}
