import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { abbreviateHome } from '../../base/paths.ts';
import { RELEASE } from '../../protocol/release.ts';
import type { Server } from '../server.ts';
import { stillRuns } from '../terminals/adopted-exits.ts';
import { adopt } from './adopt.ts';
import { type Inheritance, LISTENER_FD } from './bequest.ts';
import type { FromPredecessor, FromSuccessor } from './restart.ts';

/** The callback takes the error of an old server that has died. */
const tell = (message: FromSuccessor): unknown => process.send?.(message, () => {});

/** Starts to serve, and to read the terminals. */
async function carryOn(server: Server, inheritance: Inheritance): Promise<void> {
  server.standby.inherit(inheritance);
  if (server.state.windows.length > 0) server.earlierWork.dismiss();
  await server.listener.inherit(LISTENER_FD, inheritance.inode);
  server.begin();
  server.settle();
  server.statusOwners.checkLater();
  for (const terminal of server.terminals.all()) terminal.carryOn();
}

async function afterRestart(server: Server, inheritance: Inheritance): Promise<void> {
  adopt(server, inheritance, 'strict');
  let hasCommitted = false;
  // If the old server dies first, its standby takes over once we have gone too.
  process.on('disconnect', () => hasCommitted || process.exit(1));
  const commit = new Promise<Record<string, string>>((resolve) => {
    process.on('message', (message: FromPredecessor, socket) => {
      if (message.kind === 'connection' && socket) server.connections.accept(socket as Socket);
      if (message.kind !== 'commit') return;
      hasCommitted = true;
      resolve(message.input);
    });
  });
  tell({ kind: 'ready' });
  for (const [surfaceId, base64] of Object.entries(await commit)) {
    server.terminals.get(surfaceId)?.pty?.write(Buffer.from(base64, 'base64'));
  }
  await carryOn(server, inheritance);
  tell({ kind: 'serving', release: RELEASE });
}

async function afterCrash(server: Server, inheritance: Inheritance): Promise<void> {
  const { terminals, standby, log, notifier } = server;
  if (inheritance.terminals.length > 0 && !inheritance.terminals.some(stillRuns)) {
    // Everything was killed, as in a shutdown. The saved state stays as it is, for whoever attaches next.
    log.info('server', 'the last server has died, and so have its programs');
    for (const { fd } of inheritance.terminals) closeSync(fd);
    standby.inherit(inheritance);
    await server.listener.inherit(LISTENER_FD, inheritance.inode);
    standby.dismiss();
    server.begin();
    return;
  }
  adopt(server, inheritance, 'salvage');
  for (const terminal of terminals.all()) terminal.mendAfterGap();
  const body = `Your programs kept running. See ${abbreviateHome(log.path)}`;
  notifier.announce('The server crashed, and was replaced', body);
  await carryOn(server, inheritance);
}

export async function takeOver(server: Server, inheritance: Inheritance): Promise<void> {
  const { terminals, descriptorCount, failures } = inheritance;
  for (let fd = LISTENER_FD + 1 + terminals.length; fd < descriptorCount; fd++) closeSync(fd);
  // Before any terminal is loaded, or its history would be cut to the default limit.
  server.settings.reload();
  await (failures === 0 ? afterRestart : afterCrash)(server, inheritance);
}
