import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { ProgramaError } from '../../../protocol/errors.ts';
import { Connection } from './connection.ts';

/** Most writes that take longer are only waiting for a program, which goes on without them. */
const WRITES_TIMEOUT_MS = 3000;
const WRITES_CHECK_MS = 10;
/** These change files through git, and must not be cut off. */
const FILE_WORK = /^(worktree|storage|checkpoint)\.|^agent\.spawn$/;
/** How long a caller gets to close its side. Until then, its keys are still read. */
const GOODBYE_MS = 500;

/** The callers. For a restart, it sets aside those that the next server can take as they are. */
export class Connections {
  onLine: (connection: Connection, line: Buffer) => void = () => {};
  /** Lets a feature claim a caller that speaks another protocol, by setting its `onBytes`. */
  onFirstBytes: (connection: Connection, bytes: Buffer) => void = () => {};
  private readonly open = new Set<Connection>();
  private parked: Socket[] | undefined;

  constructor(private readonly onClose: () => void) {}

  get size(): number {
    return this.open.size;
  }

  accept(socket: Socket): void {
    if (this.parked) {
      this.parked.push(socket.on('error', () => {}));
      return;
    }
    const connection: Connection = new Connection(
      socket,
      (line) => this.onLine(connection, line),
      () => {
        this.open.delete(connection);
        this.onClose();
      },
      (bytes) => this.onFirstBytes(connection, bytes),
    );
    this.open.add(connection);
  }

  /** Gives the writes that are under way a moment to end. */
  async finishWrites(): Promise<void> {
    const running = (): string[] =>
      [...this.open]
        .flatMap((connection) => connection.runningMethods)
        .flatMap(({ name, effect }) => (effect === 'read' || name === 'system.restart' ? [] : [name]));
    const deadline = performance.now() + WRITES_TIMEOUT_MS;
    while (running().length > 0 && performance.now() < deadline) await delay(WRITES_CHECK_MS);
    const name = running().find((each) => FILE_WORK.test(each));
    if (name) throw new ProgramaError('invalid_state', `${name} is still running: try again when it has ended`);
  }

  /** Stops reading from new callers, and from those who are waiting for nothing. */
  park(): void {
    this.parked ??= [];
    for (const connection of this.open) {
      const socket = connection.detachIfIdle();
      if (socket) this.parked.push(socket);
    }
  }

  unpark(): void {
    const sockets = this.parked ?? [];
    this.parked = undefined;
    for (const socket of sockets) if (!socket.destroyed) this.accept(socket);
  }

  giveUpParked(): Socket[] {
    this.park();
    return (this.parked?.splice(0) ?? []).filter(({ destroyed }) => !destroyed);
  }

  async endAll(): Promise<void> {
    await Promise.race([Promise.all([...this.open].map((connection) => connection.end())), delay(GOODBYE_MS)]);
  }
}
