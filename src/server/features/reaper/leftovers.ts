import type { ProcessBackEnd, ProcessDetails, ProcessRow, ProcessTable } from '../../host/process-table.ts';
import { mayBeUnderNohup } from './nohup.ts';

const VARIABLES = ['_', 'CLAUDE_PID', 'CLAUDECODE', 'PROGRAMA_SURFACE_ID'];
const PROGRAMA_SERVER = /\/dist\/server\.cjs( |$)/;

interface Known {
  row: ProcessRow;
  details: ProcessDetails | undefined;
  /** This is for good, and passes to its children, which may be orphans by the time that it matters. */
  isKept: boolean;
}

/** A look as the agent ends claims no orphans, since other hooks start theirs then. The `last` checks each process anew. */
export type Look = 'routine' | 'ending' | 'last';

/** The processes that one run of an agent has started, as far as our looks at the machine have shown. */
export class Leftovers {
  private known = new Map<number, Known>();
  /** Orphans that have been looked at, and are somebody else's. */
  private strangers: ProcessRow[] = [];
  private agentDetails: ProcessDetails | undefined;
  private hasLooked = false;

  constructor(
    private readonly machine: ProcessBackEnd,
    readonly agent: ProcessRow,
    readonly surfaceId: string,
  ) {}

  /** Takes in what has started since the last look. */
  async update(table: ProcessTable, look: Look): Promise<void> {
    const { agent, machine } = this;
    if (!this.hasLooked) this.agentDetails = await machine.detailsOf(agent.pid, VARIABLES);
    const earlier = new Map([...this.known].filter(([, { row }]) => table.find(row)));
    const roots = [agent, ...[...earlier.values()].map(({ row }) => row)].flatMap((row) => table.find(row) ?? []);
    const orphans = look === 'routine' ? await this.orphansIn(table, new Set(table.withDescendants(roots))) : [];
    const family = table.withDescendants([...roots, ...orphans]).filter(({ pid }) => pid !== agent.pid);

    // A terminal of its own is one that a person may be working in. It dies with the process that holds it.
    const inOtherTerminals = family.filter(({ terminal }) => terminal && terminal !== agent.terminal);
    const holders = new Set(inOtherTerminals.flatMap(({ pid, parentPid }) => [pid, parentPid]));
    const known = new Map<number, Known>();
    for (const row of family) {
      const before = earlier.get(row.pid);
      // A new name shows an `exec`. Else its start was judged while its parent could still be seen.
      const isNew = before?.row.name !== row.name;
      const details = isNew || look === 'last' ? await machine.detailsOf(row.pid, VARIABLES) : before?.details;
      const isKept =
        !!before?.isKept ||
        holders.has(row.pid) ||
        !details ||
        mustStay(row, details) ||
        (isNew && this.hasDoubtfulStart(row, details, known.get(row.parentPid)?.details));
      known.set(row.pid, { row, details, isKept });
    }
    const kept = [...known.values()].filter(({ isKept }) => isKept);
    const strays = orphans.filter((orphan) => kept.some((entry) => mayHaveStarted(entry, orphan)));
    const spared = new Set(table.withDescendants([...kept.map(({ row }) => row), ...strays]));
    for (const entry of known.values()) entry.isKept = spared.has(entry.row);
    this.known = known;
    this.hasLooked = true;
  }

  /** As of the last look. */
  get stoppable(): ProcessRow[] {
    return [...this.known.values()].filter(({ isKept }) => !isKept).map(({ row }) => row);
  }

  /** All that it started, whether or not that may be stopped. */
  get all(): ProcessRow[] {
    return [...this.known.values()].map(({ row }) => row);
  }

  private hasDoubtfulStart(row: ProcessRow, own: ProcessDetails, parent: ProcessDetails | undefined): boolean {
    // The agent gives each of its tools a session. Any other process takes one in order to live on.
    if (row.leadsSession && row.parentPid !== this.agent.pid && !this.known.get(row.pid)?.row.leadsSession) return true;
    // After `server & exec claude`, the agent has a child that it never started.
    const wasThereFirst = !this.hasLooked && row.parentPid === this.agent.pid;
    if (wasThereFirst && !own.readsPipe && !own.variables.CLAUDECODE) return true;
    return mayBeUnderNohup(row.name, own, { parent, agent: this.agentDetails });
  }

  /**
   * Jobs like `npm run dev &`, whose shell ended between two looks. Claude's mark in their environment claims them. One
   * that leads its own group has detached on purpose, as an editor or a daemon does.
   */
  private async orphansIn(table: ProcessTable, family: Set<ProcessRow>): Promise<ProcessRow[]> {
    const seen = new Set(this.strangers.map((row) => table.find(row)));
    const candidates = table.rows.filter((row) => {
      const isOrphanedJob = row.groupId !== row.pid && table.get(row.parentPid)?.groupId !== row.groupId;
      return isOrphanedJob && row.uid === this.agent.uid && row.startTime >= this.agent.startTime && !family.has(row);
    });
    const claimed: ProcessRow[] = [];
    for (const row of candidates.filter((candidate) => !seen.has(candidate))) {
      const { CLAUDE_PID, PROGRAMA_SURFACE_ID } = (await this.machine.detailsOf(row.pid, VARIABLES))?.variables ?? {};
      if (CLAUDE_PID === String(this.agent.pid) && PROGRAMA_SURFACE_ID === this.surfaceId) claimed.push(row);
    }
    this.strangers = candidates.filter((row) => !claimed.includes(row));
    return claimed;
  }
}

/** Where the system does not tell what a process does with SIGHUP, it may well ignore it. */
function mustStay({ uid }: ProcessRow, { hangUp = 'ignored', commandLine }: ProcessDetails): boolean {
  return uid !== process.getuid?.() || hangUp === 'ignored' || PROGRAMA_SERVER.test(commandLine);
}

/** An orphan has lost the line to its parents, but not their group. One that ignores SIGHUP would have passed that on. */
function mayHaveStarted({ row, details }: Known, orphan: ProcessRow): boolean {
  return details?.hangUp !== 'ignored' && row.groupId === orphan.groupId && row.startTime <= orphan.startTime;
}
