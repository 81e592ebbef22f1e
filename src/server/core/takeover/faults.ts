import { abbreviateHome } from '../../../base/paths.ts';
import type { Core } from '../core.ts';
import { restart } from './restart.ts';

/** A fault this soon after a takeover would only come again in the next server, so this one carries on with it. */
const SETTLED_SECONDS = 60;

/** An error that nothing caught may have left anything half done, so a fresh server takes over. */
export function restartAfterFaults(core: Core, hasTakenOver: boolean): void {
  let hasTried = false;
  process.on('uncaughtException', () => {
    const isRecent = hasTakenOver && process.uptime() < SETTLED_SECONDS;
    if (hasTried || isRecent || core.phase !== 'serving' || core.state.windows.length === 0) return;
    hasTried = true;
    const body = `Your programs keep running. See ${abbreviateHome(core.log.path)}`;
    core.notifier.announce('The server met an error, and restarts', body);
    core.notifier.reconcile();
    restart(core, {}).catch((error: unknown) => core.log.error('restart', error));
  });
}
