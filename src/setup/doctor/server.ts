import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { isServerAbsent, SocketClient } from '../../client/client.ts';
import { hasHeldPrograms } from '../../client/held-programs.ts';
import { olderServerOf } from '../../client/older-server.ts';
import { messageOf } from '../../protocol/errors.ts';
import { checkSocketPath, logPath } from '../../protocol/paths.ts';
import { RELEASE } from '../../protocol/release.ts';
import { type Check, failure, ok, PATIENCE_MS, warning } from './check.ts';

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

const socket: Check = {
  id: 'socket',
  run({ socket: { path, source } }) {
    try {
      checkSocketPath(path);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) accessSync(nearestExisting(path), constants.W_OK | constants.X_OK);
      else if (!stats.isSocket()) throw new Error(`${path} is not a socket`);
      else if (stats.mode & 0o022)
        return warning(`other users can open ${path}, and run commands as you`, 'Give it mode 600');
      return ok(source.startsWith('PROGRAMA') ? `${path}, from $${source}` : path);
    } catch (error) {
      return failure(
        messageOf(error),
        'Put that right, or set PROGRAMA_SOCKET_PATH to a short path in a folder of your own',
      );
    }
  },
};

const server: Check = {
  id: 'server',
  async run({ socket: { path } }) {
    let client: SocketClient | undefined;
    const timer = setTimeout(() => client?.close(), PATIENCE_MS);
    try {
      client = await SocketClient.connect(path);
      const capabilities = await client.call('system.capabilities');
      const { release, server_pid } = capabilities;
      if (capabilities.standby_pid === null && (await client.call('window.list')).windows.length > 0)
        return warning('the server has no standby, so a crash would end its programs', `Read ${logPath(path)}`);
      if (release === RELEASE) return ok(`running as process ${server_pid}, with its log in ${logPath(path)}`);
      return warning(
        `the server (process ${server_pid}) is release ${release}, and this is ${RELEASE}`,
        olderServerOf(capabilities)?.advice ?? 'Upgrade this copy of programa, or use the one that started the server',
      );
    } catch (error) {
      if (hasHeldPrograms(path))
        return failure('servers kept failing, and your programs are held', `Read ${logPath(path)}, then run programa`);
      if (isServerAbsent(error)) return ok('not running; programa starts one');
      if (!client) return failure(messageOf(error), 'Check who owns the socket, or use another with -L <name>');
      return failure(
        `no server of ours answers on ${path}`,
        `If ours hangs, kill -9 the process that ${logPath(path)} last says is listening: its programs stay. Else use -L <name>`,
      );
    } finally {
      clearTimeout(timer);
      client?.close();
    }
  },
};

export const serverChecks = [socket, server];
