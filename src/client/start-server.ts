import { packagePath } from '../base/paths.ts';
import { ProgramaError } from '../protocol/errors.ts';
import { logPath, makeSocketFolder } from '../protocol/paths.ts';
import { isServerAbsent, SocketClient } from './client.ts';
import { hasHeldPrograms, wakeStandby } from './held-programs.ts';

const START_TIMEOUT_MS = 30_000;
const WOKEN_RETRY_MS = 100;

/** What a starting server writes to its stdout once the socket answers, whichever server holds it. */
export const READY_LINE = 'ready\n';

/** Connects to the server on that socket, and starts one first if there is none. */
export async function connectOrStart(socketPath: string): Promise<SocketClient> {
  try {
    return await SocketClient.connect(socketPath);
  } catch (error) {
    if (!isServerAbsent(error)) throw error;
  }
  if (wakeStandby(socketPath)) return connectToWoken(socketPath);
  await startServer(socketPath);
  return SocketClient.connect(socketPath);
}

async function connectToWoken(socketPath: string): Promise<SocketClient> {
  const deadline = performance.now() + START_TIMEOUT_MS;
  do {
    await new Promise((resolve) => setTimeout(resolve, WOKEN_RETRY_MS));
    const client = await SocketClient.connect(socketPath).catch(() => undefined);
    if (client) return client;
  } while (!hasHeldPrograms(socketPath) && performance.now() < deadline);
  const message = `the server did not start: see ${logPath(socketPath)}. Your programs are still held`;
  throw new ProgramaError('transport_error', message);
}

function startServer(socketPath: string): Promise<void> {
  makeSocketFolder(socketPath);
  // Loaded here, since most commands never start a server. execa would double their start-up time.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const server = spawn(process.execPath, [packagePath('dist', 'server.cjs'), socketPath], {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    let output = '';
    const fail = (cause: string): void =>
      reject(new ProgramaError('transport_error', `the server did not start: ${cause}`));
    timer = setTimeout(() => fail(`no answer in ${START_TIMEOUT_MS / 1000} s`), START_TIMEOUT_MS);
    server.on('error', (error) => fail(error.message));
    server.stdout.on('data', (chunk: Buffer) => {
      output += chunk;
      if (output === READY_LINE) resolve();
    });
    server.stdout.on('end', () => fail(output.trim() || `see ${logPath(socketPath)}`));
  }).finally(() => {
    clearTimeout(timer);
    server.stdout.destroy();
    server.unref();
  });
}
