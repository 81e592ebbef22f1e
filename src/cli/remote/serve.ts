import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { isServerAbsent, SocketClient } from '../../client/client.ts';
import { ownInstallation } from '../../client/older-server.ts';
import {
  GREETING,
  HEARTBEAT_MS,
  REMOTE_PROTOCOL_VERSION,
  type RemoteInput,
  type RemoteMessage,
  type RemoteRequest,
} from '../../client/remote/wire.ts';
import { connectOrStart } from '../../client/start-server.ts';
import type { AttachRequest } from '../../protocol/attach-request.ts';
import { isProgramaError, messageOf } from '../../protocol/errors.ts';
import { LineSplitter } from '../../protocol/frames.ts';
import { chooseSocket } from '../../protocol/paths.ts';
import { RELEASE } from '../../protocol/release.ts';
import { actFor } from '../caller.ts';
import { print } from '../stdio.ts';

/* `programa __remote`: the far end of `--host`. Every write is whole before the next begins, so messages never mix. */

const mark = randomUUID();
const send = (message: RemoteMessage): void => print(`${mark}${JSON.stringify(message)}\n`);

/** The near side sends one line at a time, and only when it is asked. */
function receive<Line>(): Promise<Line> {
  return new Promise((resolve) => {
    const push = (bytes: Buffer): void => lines.push(bytes);
    const lines = new LineSplitter((line) => {
      process.stdin.off('data', push);
      resolve(JSON.parse(line.toString()));
    });
    process.stdin.on('data', push);
  });
}

/** Joins stdin and stdout to the server's socket, until either side ends. */
async function bridge(socketPath: string, attach?: AttachRequest, startedServer = false): Promise<never> {
  const socket = connect(socketPath);
  await once(socket, 'connect');
  const machine = {
    release: RELEASE,
    installation: ownInstallation(),
    socketPath,
    home: homedir(),
    startedServer,
    sshAuthSock: process.env.SSH_AUTH_SOCK,
    env: process.env,
  };
  send({ type: 'connected', machine, attach });
  // The last keys are passed on before we go.
  process.stdin.removeAllListeners('end').pipe(socket);
  socket.on('data', print).on('error', () => {});
  await new Promise((resolve) => socket.once('close', resolve).once('finish', resolve));
  process.exit();
}

export async function serveRemote(runCommand: (argv: string[]) => Promise<void>): Promise<void> {
  print(`${GREETING}${REMOTE_PROTOCOL_VERSION} ${mark}\n`);
  setInterval(() => send({ type: 'alive' }), HEARTBEAT_MS);
  process.on('exit', (code) => send({ type: 'exit', code }));
  // As at Ctrl-C: the caller has gone.
  process.stdin.on('end', () => process.exit(1));
  const request = await receive<RemoteRequest>();
  if (request.type === 'run') {
    const readInput = async (): Promise<Buffer> => {
      send({ type: 'wants-input' });
      return Buffer.from((await receive<RemoteInput>()).base64, 'base64');
    };
    Object.assign(process.env, request.env);
    actFor({ hasTerminal: request.hasTerminal, readInput, attach: bridge });
    await runCommand(request.argv);
    process.exit();
  }
  try {
    const { path } = chooseSocket(request.flags);
    const running = await SocketClient.connect(path).catch((error: unknown) => {
      if (!request.start || !isServerAbsent(error)) throw error;
    });
    (running ?? (await connectOrStart(path))).close();
    await bridge(path, undefined, !running);
  } catch (error) {
    const { code, data } = isProgramaError(error) ? error : { code: 'transport_error' as const, data: undefined };
    send({ type: 'failed', code, message: messageOf(error), data });
    process.exit(1);
  }
}
