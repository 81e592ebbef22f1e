import { writeSync } from 'node:fs';
import { keepNurserySmall } from '../base/runtime/heap.ts';
import { READY_LINE } from '../client/start-server.ts';
import { messageOf } from '../protocol/errors.ts';
import { logPath } from '../protocol/paths.ts';
import { Core } from './core/core.ts';
import { Dispatcher } from './core/socket/dispatch.ts';
import { readHandover, recoverEnvironment, TAKE_OVER } from './core/takeover/handover.ts';
import { restartAfterFaults } from './core/takeover/restart.ts';
import { takeOver } from './core/takeover/take-over.ts';
import { startFeatures } from './features.ts';
import { Log } from './host/log.ts';

const [socketPath = '', ...words] = process.argv.slice(2);
const log = new Log(logPath(socketPath));

/** Whoever started us reads this, unless they have gone. An earlier server listens to stderr, and a caller to stdout. */
function tellStarter(text: string): void {
  try {
    writeSync(words[0] === TAKE_OVER ? 2 : 1, text);
  } catch {
    // Nobody is waiting.
  }
}

async function start(): Promise<void> {
  keepNurserySmall();
  recoverEnvironment();
  const handover = readHandover(words);
  const core = new Core(socketPath, log);
  const dispatcher = new Dispatcher(core, startFeatures(core));
  core.connections.onLine = dispatcher.dispatch.bind(dispatcher);
  core.call = dispatcher.call.bind(dispatcher);
  if (handover) {
    await takeOver(core, handover);
  } else {
    const isOurs = await core.listener.start();
    if (isOurs) core.begin();
    tellStarter(READY_LINE);
    if (!isOurs) process.exit(0);
  }
  restartAfterFaults(core, handover !== undefined);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => core.stop(signal, 'stopped'));
}

// One fault must not cost a person all their programs.
process.on('uncaughtException', (error) => log.error('uncaught', error));

start().catch((error: unknown) => {
  log.error('start', error);
  tellStarter(`${messageOf(error)}\n`);
  process.exit(1);
});
