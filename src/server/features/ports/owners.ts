import type { ProcessBackEnd, ProcessRow, ProcessTable } from '../../host/process-table.ts';

const SURFACE_VARIABLE = 'PROGRAMA_SURFACE_ID';

/** Tells a process from any other that has had its pid, or will. */
export const identityOf = ({ pid, startTime }: ProcessRow): string => `${pid}@${startTime}`;

/** Works out which terminal each process came from, and remembers it once the process has left that terminal's tree. */
export class Owners<Owner> {
  private remembered = new Map<string, Owner>();
  /** Orphans that turned out not to be ours. */
  private strangers = new Set<string>();

  constructor(
    private readonly machine: ProcessBackEnd,
    private readonly ownerOfSurface: (surfaceId: string) => Owner | undefined,
  ) {}

  remember(row: ProcessRow, owner: Owner): void {
    this.remembered.set(identityOf(row), owner);
  }

  /** `programs` has the pid of each terminal's own program. */
  async claim(table: ProcessTable, programs: Map<number, Owner>): Promise<Map<ProcessRow, Owner>> {
    const owned = new Map<ProcessRow, Owner>();
    const take = (root: ProcessRow, owner: Owner | undefined): void => {
      if (!owner || owned.has(root)) return;
      for (const row of table.treeOf(root.pid)) if (!owned.has(row)) owned.set(row, owner);
    };
    const server = table.get(process.pid) as ProcessRow;
    const byTerminal = new Map<string | undefined, Owner>();
    for (const [pid, owner] of programs) {
      const row = table.get(pid);
      if (row?.parentPid !== server.pid) continue;
      take(row, owner);
      // Just after the fork, it still has the server's terminal, or none.
      if (row.terminal && row.terminal !== server.terminal) byTerminal.set(row.terminal, owner);
    }
    for (const row of table.rows) take(row, this.remembered.get(identityOf(row)));

    const strangers = new Set<string>();
    for (const row of orphansBeside(server, table).filter((orphan) => !owned.has(orphan))) {
      const identity = identityOf(row);
      const owner = this.strangers.has(identity) ? null : (byTerminal.get(row.terminal) ?? (await this.inherited(row)));
      if (owner === null) strangers.add(identity);
      else take(row, owner);
    }
    this.strangers = strangers;
    this.remembered = new Map([...owned].map(([row, owner]) => [identityOf(row), owner]));
    return owned;
  }

  /** By the environment that it started with. Null if it is not ours, and undefined if that could not be read. */
  private async inherited({ pid }: ProcessRow): Promise<Owner | null | undefined> {
    const details = await this.machine.detailsOf(pid, [SURFACE_VARIABLE]);
    return details && (this.ownerOfSurface(details.variables[SURFACE_VARIABLE] ?? '') ?? null);
  }
}

/** Those that may have left one of our terminals. The system hands an orphan to init, or to another of our ancestors. */
function orphansBeside(server: ProcessRow, table: ProcessTable): ProcessRow[] {
  const ancestors = new Set([1, server.parentPid]);
  for (const pid of ancestors) ancestors.add(table.get(pid)?.parentPid || 1);
  return table.rows.filter(
    ({ pid, parentPid, uid, startTime }) =>
      ancestors.has(parentPid) &&
      !ancestors.has(pid) &&
      pid !== server.pid &&
      uid === server.uid &&
      startTime >= server.startTime,
  );
}
