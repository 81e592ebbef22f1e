import { packagePath } from '../base/paths.ts';
import type { ParamsOf, ResultOf } from '../protocol/methods/index.ts';
import { RELEASE } from '../protocol/release.ts';
import type { SocketClient } from './client.ts';

export interface OlderServer {
  /** Names both releases. */
  problem: string;
  /** The way to upgrade from a shell. */
  advice: string;
}

const isBefore = (release: string, other: string): boolean => release.localeCompare(other, 'en', { numeric: true }) < 0;

/** Undefined unless a newer release is installed on the server's machine. */
export function olderServerOf(
  { release }: ResultOf<'system.capabilities'>,
  remote?: SocketClient['remote'],
): OlderServer | undefined {
  const installed = remote?.release ?? RELEASE;
  if (!isBefore(release, installed)) return undefined;
  const there = remote ? ` on ${remote.host}` : '';
  return {
    problem: `The server is release ${release}, and ${installed} is installed${there}`,
    advice: `programa restart-server${there} upgrades it, and its programs keep running`,
  };
}

/** Undefined too if the server does not say. */
export const findOlderServer = (client: Pick<SocketClient, 'call' | 'remote'>): Promise<OlderServer | undefined> =>
  client.call('system.capabilities').then(
    (answer) => olderServerOf(answer, client.remote),
    () => undefined,
  );

/** For what a server has refused because it is too old: the error then says how to upgrade. */
export async function withUpgradeAdvice(client: SocketClient, error: Error): Promise<never> {
  const older = await findOlderServer(client);
  if (older) error.message += `. ${older.problem}. ${older.advice}`;
  throw error;
}

/** The copy of programa that is running, for a server to hand over to. */
export const ownInstallation = (): ParamsOf<'system.restart'> => ({
  package_path: packagePath(),
  node_path: process.execPath,
});
