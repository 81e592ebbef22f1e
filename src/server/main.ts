import { writeSync } from 'node:fs';
import { keepNurserySmall } from '../base/runtime/heap.ts';
import { READY_LINE } from '../client/start-server.ts';
import { messageOf } from '../protocol/errors.ts';
import { logPath } from '../protocol/paths.ts';
import { handlers } from './handlers.ts';
import { Log } from './log.ts';
import { Server } from './server.ts';
import { readInheritance, TAKE_OVER } from './survival/bequest.ts';
import { recoverEnvironment } from './survival/environment.ts';
import { restartAfterFaults } from './survival/faults.ts';
import { takeOver } from './survival/take-over.ts';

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
  recoverEnvironment();
  const inheritance = readInheritance(words);
  const server = new Server(socketPath, log, handlers);
  if (inheritance) {
    await takeOver(server, inheritance);
  } else {
    const isOurs = await server.listener.start();
    if (isOurs) server.begin();
    tellStarter(READY_LINE);
    if (!isOurs) process.exit(0);
  }
  keepNurserySmall();
  restartAfterFaults(server, inheritance !== undefined);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const)
    process.on(signal, () => server.stop(signal, 'stopped'));
}

// One fault must not cost a person all their programs.
process.on('uncaughtException', (error) => log.error('uncaught', error));

start().catch((error: unknown) => {
  log.error('start', error);
  tellStarter(`${messageOf(error)}\n`);
  process.exit(1);
});
