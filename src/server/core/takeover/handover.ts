import type { HeldPty } from '../terminals/pty.ts';

/*
 * The server's environment is that of new panes, and must come through the standby whole. But `sh` drops names that it
 * cannot use, as those of bash's exported functions, and its own variables replace any of the same name.
 */

const PREFIX = 'PROGRAMA_KEPT_';
const IS_SAFE = /^[A-Z_][A-Z\d_]*$/;

/** With a copy of each variable that is at risk, under a name that is not. */
export function environmentForStandby(): NodeJS.ProcessEnv {
  const atRisk = Object.entries(process.env).filter(([name]) => !IS_SAFE.test(name));
  const copies = atRisk.map(([name, value]) => [PREFIX + Buffer.from(name).toString('hex'), value]);
  return { ...process.env, ...Object.fromEntries(copies) };
}

export function recoverEnvironment(): void {
  for (const [name, value] of Object.entries(process.env)) {
    if (!name.startsWith(PREFIX)) continue;
    process.env[Buffer.from(name.slice(PREFIX.length), 'hex').toString()] = value;
    delete process.env[name];
  }
}

/*
 * What a server tells the one that will take over, in its arguments, so that it travels with the descriptors and needs
 * no disk. The listening socket is descriptor 3, and the terminals follow in order. A later release reads this too.
 */

const VERSION = 1;
export const TAKE_OVER = '--take-over';
export const LISTENER_FD = 3;

export interface HeldTerminal extends HeldPty {
  surfaceId: string;
}

export interface Handover {
  /** Names the line of servers that hand these programs on. */
  lineage: string;
  /** The id of their saved state, unless it could not be made. */
  snapshotId: string | undefined;
  /** Of the socket's path, in decimal. */
  inode: string;
  /** Those after the terminals, up to this many, are only /dev/null. */
  descriptorCount: number;
  terminals: HeldTerminal[];
}

export interface ReceivedHandover extends Handover {
  /** Counts the servers of the lineage. */
  generation: number;
  /** How many in a row have ended without having served anyone. It is 0 in a restart. */
  failures: number;
  /** It holds the descriptors until we have a standby of our own. */
  standbyPid: number;
}

/** A word for each terminal, since the system limits a word's length. */
export function handoverArgs({ terminals, ...rest }: Handover): string[] {
  const slots = terminals.map(({ surfaceId, pid, tty, startTime }) => [surfaceId, pid, tty, startTime ?? ''].join());
  return [JSON.stringify({ version: VERSION, ...rest }), ...slots];
}

/** From the words after the socket's path. Undefined for a server that starts afresh. */
export function readHandover(words: string[]): ReceivedHandover | undefined {
  const [flag, generation, failures, standbyPid, header = '', ...slots] = words;
  if (flag !== TAKE_OVER) return undefined;
  const { version, ...rest } = JSON.parse(header) as Handover & { version: number };
  if (version !== VERSION)
    throw new Error(`programs are handed over in format ${version}, and this release reads ${VERSION}`);
  const terminals = slots.map((slot, index): HeldTerminal => {
    const [surfaceId = '', pid, tty = '', startTime] = slot.split(',');
    const fd = LISTENER_FD + 1 + index;
    return { surfaceId, fd, pid: Number(pid), tty, startTime: startTime ? Number(startTime) : undefined };
  });
  return {
    ...rest,
    terminals,
    generation: Number(generation),
    failures: Number(failures),
    standbyPid: Number(standbyPid),
  };
}
