import { findOlderServer, ownInstallation } from '../../../client/older-server.ts';
import { hasCode } from '../../../protocol/errors.ts';
import type { ActionSpec, App } from '../app.ts';

const OFFER_MS = 20_000;

async function restart({ session, notices }: App): Promise<void> {
  await session.server
    .call('system.restart', session.server.remote?.installation ?? ownInstallation())
    .catch((error: unknown) => {
      // This connection goes with the old server, maybe before the answer.
      if (!hasCode(error, 'transport_error')) throw error;
    });
  const ask = (): Promise<{ release: string }> => session.server.call('system.capabilities');
  notices.show(`The server now runs release ${(await ask().catch(ask)).release}`);
}

export const restartServer: ActionSpec = {
  id: 'server.restart',
  title: 'Restart the server, and keep its programs',
  keywords: 'upgrade update release',
  run: restart,
};

/** A notice, since a question would take the keys of someone who has started to type. */
export async function offerUpgrade(app: App): Promise<void> {
  const older = await findOlderServer(app.session.server);
  if (!older) return;
  const palette = app.keyboard.hintFor('palette.open');
  const way = palette
    ? `To upgrade, press ${palette} and choose "Restart the server". Your programs keep running`
    : older.advice;
  app.notices.show(`${older.problem}. ${way}.`, 'info', OFFER_MS);
}
