import { ProgramaError } from '../../../protocol/errors.ts';
import type { HistorySnapshot } from '../../../vt/snapshot.ts';
import type { Requests } from '../clients/requests.ts';
import type { Connection } from '../socket/connection.ts';
import type { Terminal } from '../terminals/terminal.ts';

/* tmux's copy mode belongs to a pane, and ours to a client. A terminal is in it while some client holds its snapshot. */

interface Reader {
  connection: Connection;
  readOnly: boolean;
  requests: Requests;
}
type Readers = { clients: { all(): readonly Reader[] } };

/** Weak on both keys, so a snapshot goes with its terminal or with its client. */
export const snapshots = new WeakMap<Terminal, WeakMap<Connection, HistorySnapshot>>();

/** Put into copy mode while nobody was attached. The first client to show one opens it. */
const waiting = new WeakSet<Terminal>();

const readersOf = ({ clients }: Readers, terminal: Terminal): Reader[] =>
  clients.all().filter(({ connection, readOnly }) => !readOnly && snapshots.get(terminal)?.has(connection));

export const isInCopyMode = (core: Readers, terminal: Terminal): boolean =>
  waiting.has(terminal) || readersOf(core, terminal).length > 0;

interface CopyCommand {
  command: string;
  argument?: string;
  count: number;
}

function askClient(client: Reader, terminal: Terminal, command: CopyCommand): Promise<{ text?: string }> {
  const { cols: width, rows: height } = terminal.vt.screen;
  return client.requests.ask({ kind: 'copy', surfaceId: terminal.surface.id, width, height, ...command });
}

export function openWaitingCopyMode(client: Reader, terminal: Terminal): void {
  if (client.readOnly || !waiting.delete(terminal)) return;
  // It fails only if the client or the terminal has gone.
  askClient(client, terminal, { command: 'enter', count: 1 }).catch(() => {});
}

/** `present` is the client to use if none has the terminal in copy mode yet. */
export async function runCopyCommand(
  core: Readers,
  terminal: Terminal,
  present: Reader | undefined,
  command: CopyCommand,
): Promise<{ text?: string }> {
  const readers = readersOf(core, terminal);
  if (command.command !== 'enter' && !isInCopyMode(core, terminal))
    throw new ProgramaError('invalid_state', 'not in a mode');
  if (command.command === 'cancel') {
    waiting.delete(terminal);
    await Promise.all(readers.map((reader) => askClient(reader, terminal, command)));
    return {};
  }
  const client = readers[0] ?? present;
  if (client) {
    waiting.delete(terminal);
    return askClient(client, terminal, command);
  }
  if (command.command !== 'enter') throw new ProgramaError('invalid_state', 'no current client');
  waiting.add(terminal);
  return {};
}
