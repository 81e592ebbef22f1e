import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmdirSync } from 'node:fs';
import { packagePath } from '../../../base/paths.ts';
import { attempt } from '../../../base/runtime/proc-files.ts';
import { wakePath } from '../../../client/held-programs.ts';
import { descriptorOf } from '../../../client/socket-io.ts';
import { nullDescriptor, withMastersCovered } from '../../host/run.ts';
import type { Hub } from '../hub.ts';
import type { Saver } from '../saving/saver.ts';
import type { Listener } from '../socket/listener.ts';
import type { Pty } from '../terminals/pty.ts';
import type { Terminals } from '../terminals/terminals.ts';
import { environmentForStandby, type HeldTerminal, handoverArgs, type ReceivedHandover } from './handover.ts';
import { STANDBY_SCRIPT } from './standby-script.ts';

/** For a standby that was killed, or could not start. In a shutdown, our own signal comes within this time. */
const REPLACE_AFTER_MS = 500;
/** A server that has lasted this long is not one of a crash loop, even if people have only typed. */
const PROVEN_MS = 10_000;

type Stream = 'pipe' | 'ignore' | number;

/**
 * Keeps one small `sh` that holds every terminal and the socket open, and starts a new server if this one dies.
 * Descriptors can only be passed on at a start, so it is replaced whenever they change.
 */
export class Standby {
  private child: ChildProcess | undefined;
  /** The standby of the server before, until we have our own. */
  private inheritedPid: number | undefined;
  private held: { ptys: Pty[]; inode: string; snapshotId: string | undefined } | undefined;
  private lineage = randomUUID().slice(0, 8);
  private generation = 0;
  private failures = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly core: Hub & {
      terminals: Terminals;
      saver: Saver;
      listener: Listener;
      readonly isStopping: boolean;
    },
  ) {}

  get pid(): number | undefined {
    return this.child?.pid ?? this.inheritedPid;
  }

  inherit({ lineage, generation, failures, standbyPid }: ReceivedHandover): void {
    Object.assign(this, { lineage, generation, failures, inheritedPid: standbyPid || undefined });
    if (failures > 0) setTimeout(() => this.noteService(), PROVEN_MS);
  }

  /** Whether a terminal has opened or closed, or the socket has been made anew, since the standby started. */
  get isOutdated(): boolean {
    const { held, core } = this;
    if (held?.inode !== core.listener.inode || held.snapshotId !== core.saver.folder?.id) return true;
    const { ptys } = this;
    return ptys.length !== held.ptys.length || ptys.some((pty, index) => pty !== held.ptys[index]);
  }

  replace(): void {
    const { socketPath, log, listener, saver } = this.core;
    const { words, stdio } = this.prepareHandover(['pipe', 'ignore', 'ignore']);
    const env = {
      ...environmentForStandby(),
      PROGRAMA_STANDBY: STANDBY_SCRIPT,
      PROGRAMA_STANDBY_NODE: process.execPath,
      PROGRAMA_STANDBY_PACKAGE: packagePath(),
      PROGRAMA_STANDBY_LOG: log.path,
      PROGRAMA_STANDBY_WAKE: wakePath(socketPath),
      PROGRAMA_STANDBY_CLAIM: this.claimPrefix,
      PROGRAMA_STANDBY_SOCKET: socketPath,
    };
    const args = [
      '-c',
      'eval "$PROGRAMA_STANDBY"',
      'programa-standby',
      `${this.generation}`,
      `${this.failures}`,
      ...words,
    ];
    this.held = { ptys: this.ptys, inode: listener.inode, snapshotId: saver.folder?.id };
    try {
      const child = spawn('/bin/sh', args, { cwd: '/', detached: true, stdio, env });
      child.on('error', (error) => this.retry(error));
      if (child.pid === undefined) return;
      child.stdin?.on('error', () => {});
      child.on('exit', () => child === this.child && this.noteLoss());
      this.kill();
      this.child = child;
    } catch (error) {
      this.retry(error);
    } finally {
      this.restoreNonBlocking();
    }
  }

  /** The arguments and descriptors of a process that is to hold what we do. `streams` are its first three. */
  prepareHandover(streams: Stream[]): { words: string[]; stdio: Stream[] } {
    const { listener, saver } = this.core;
    const held = this.openTerminals.map(({ pty, surfaceId }): HeldTerminal => ({ ...pty.held, surfaceId }));
    const stdio = withMastersCovered([
      ...streams,
      listener.descriptor ?? nullDescriptor(),
      ...held.map(({ fd }) => fd),
    ]);
    const handover = { lineage: this.lineage, snapshotId: saver.folder?.id, inode: listener.inode };
    return { stdio, words: handoverArgs({ ...handover, descriptorCount: stdio.length, terminals: held }) };
  }

  /** What a successor that we start ourselves is told in place of the standby's own words. */
  get successorArgs(): string[] {
    return [`${this.generation}`, '0', `${this.pid ?? 0}`];
  }

  /** Our end of its pipe. While a successor holds that too, our death alone starts no rival to it. */
  get lifeline(): Stream {
    return (this.child?.stdin && descriptorOf(this.child.stdin)) ?? 'ignore';
  }

  /** On macOS, passing a descriptor on makes it blocking for everyone who has it. */
  restoreNonBlocking(): void {
    this.core.listener.restoreNonBlocking();
    for (const pty of this.ptys) pty.restoreNonBlocking();
  }

  /** This server has been of use, so it is not one of a crash loop. */
  noteService(): void {
    if (this.failures === 0) return;
    this.failures = 0;
    this.child?.stdin?.write('\n');
  }

  /** There is then no standby, until a terminal opens. */
  dismiss(): void {
    this.kill();
    for (const back of [0, 1]) attempt(() => rmdirSync(`${this.claimPrefix}${this.generation - back}`));
  }

  private get claimPrefix(): string {
    return `${this.core.socketPath}.claim-${this.lineage}-`;
  }

  private get openTerminals(): { pty: Pty; surfaceId: string }[] {
    const terminals = [...this.core.terminals.all()];
    return terminals.flatMap(({ pty, surface }) => (pty?.isOpen ? [{ pty, surfaceId: surface.id }] : []));
  }

  private get ptys(): Pty[] {
    return this.openTerminals.map(({ pty }) => pty);
  }

  /** Its pipe closes only once it has ended, or it would take that for our death. */
  private kill(): void {
    const { child, inheritedPid } = this;
    this.child = this.inheritedPid = undefined;
    child?.kill('SIGKILL');
    if (inheritedPid) attempt(() => process.kill(inheritedPid, 'SIGKILL'));
  }

  private noteLoss(): void {
    this.child = undefined;
    if (!this.core.isStopping) this.retry('the standby has ended, and is replaced');
  }

  private retry(cause: unknown): void {
    this.core.log.error('standby', cause);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.held = undefined;
      this.core.settle();
    }, REPLACE_AFTER_MS);
  }
}
