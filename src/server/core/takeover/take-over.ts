import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { abbreviateHome } from '../../../base/paths.ts';
import { RELEASE } from '../../../protocol/release.ts';
import type { Core } from '../core.ts';
import { stillRuns } from '../terminals/adopted-exits.ts';
import { adopt } from './adopt.ts';
import { LISTENER_FD, type ReceivedHandover } from './handover.ts';
import type { FromPredecessor, FromSuccessor } from './restart.ts';

/** The callback takes the error of an old server that has died. */
const tell = (message: FromSuccessor): unknown => process.send?.(message, () => {});

/** Starts to serve, and to read the terminals. */
async function resume(core: Core, handover: ReceivedHandover): Promise<void> {
  core.standby.inherit(handover);
  if (core.state.windows.length > 0) core.pendingRestore.dismiss();
  await core.listener.inherit(LISTENER_FD, handover.inode);
  core.begin();
  core.settle();
  for (const terminal of core.terminals.all()) terminal.resume();
  core.hooks.emit('resumed');
}

async function afterRestart(core: Core, handover: ReceivedHandover): Promise<void> {
  adopt(core, handover, 'strict');
  let hasCommitted = false;
  // If the old server dies first, its standby takes over once we have gone too.
  process.on('disconnect', () => hasCommitted || process.exit(1));
  const commit = new Promise<Record<string, string>>((resolve) => {
    process.on('message', (message: FromPredecessor, socket) => {
      if (message.kind === 'connection' && socket) core.connections.accept(socket as Socket);
      if (message.kind !== 'commit') return;
      hasCommitted = true;
      resolve(message.input);
    });
  });
  tell({ kind: 'ready' });
  for (const [surfaceId, base64] of Object.entries(await commit)) {
    core.terminals.get(surfaceId)?.pty?.write(Buffer.from(base64, 'base64'));
  }
  await resume(core, handover);
  tell({ kind: 'serving', release: RELEASE });
}

async function afterCrash(core: Core, handover: ReceivedHandover): Promise<void> {
  const { terminals, standby, log, notifier } = core;
  if (handover.terminals.length > 0 && !handover.terminals.some(stillRuns)) {
    // Everything was killed, as in a shutdown. The saved state stays as it is, for whoever attaches next.
    log.info('server', 'the last server has died, and so have its programs');
    for (const { fd } of handover.terminals) closeSync(fd);
    standby.inherit(handover);
    await core.listener.inherit(LISTENER_FD, handover.inode);
    standby.dismiss();
    core.begin();
    return;
  }
  adopt(core, handover, 'salvage');
  for (const terminal of terminals.all()) terminal.forceRedraw();
  const body = `Your programs kept running. See ${abbreviateHome(log.path)}`;
  notifier.announce('The server crashed, and was replaced', body);
  await resume(core, handover);
}

export async function takeOver(core: Core, handover: ReceivedHandover): Promise<void> {
  const { terminals, descriptorCount, failures } = handover;
  for (let fd = LISTENER_FD + 1 + terminals.length; fd < descriptorCount; fd++) closeSync(fd);
  // Before any terminal is loaded, or its history would be cut to the default limit.
  core.settings.reload();
  await (failures === 0 ? afterRestart : afterCrash)(core, handover);
}
