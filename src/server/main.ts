import { writeSync } from 'node:fs';
import { messageOf } from '../protocol/errors.ts';
import { keepNurserySmall } from '../protocol/heap.ts';
import { logPath } from '../protocol/paths.ts';
import { READY_LINE } from '../protocol/start-server.ts';
import { handlers } from './handlers.ts';
import { Log } from './log.ts';
import { Server } from './server.ts';

/** Whoever started us reads this, unless they have gone. */
function tellStarter(text: string): void {
  try {
    writeSync(1, text);
  } catch {
    // Nobody is waiting.
  }
}

const socketPath = process.argv[2] as string;
const log = new Log(logPath(socketPath));

// One fault must not cost a person all their programs.
process.on('uncaughtException', (error) => log.error('uncaught', error));

async function start(): Promise<void> {
  const server = new Server(socketPath, log, handlers);
  const isOurs = await server.start();
  tellStarter(READY_LINE);
  if (!isOurs) process.exit(0);
  keepNurserySmall();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => server.stop(signal));
}

start().catch((error: unknown) => {
  log.error('start', error);
  tellStarter(messageOf(error));
  process.exit(1);
});
