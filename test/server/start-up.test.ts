import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { SocketClient } from '../../src/client/client.ts';
import { Log } from '../../src/server/host/log.ts';
import { isRunning, needs, ROOT, sandbox } from '../support/sandbox.ts';
import { Api } from './support.ts';

const modeOf = (path) => statSync(path).mode & 0o777;
const backdate = (path) => utimesSync(path, 1, 1);

/** A sandbox whose commands use the default socket, below its own PROGRAMA_TMPDIR. */
function withDefaultSocket(t) {
  const box = sandbox(t, { env: { PROGRAMA_SOCKET_PATH: undefined } });
  const folder = join(box.home, `programa-${process.getuid()}`);
  const path = join(folder, 'default.sock');
  box.adoptServer(path);
  return { box, folder, path };
}

async function pidOn(path) {
  const client = await SocketClient.connect(path);
  return (await client.call('system.capabilities').finally(() => client.close())).server_pid;
}

async function leaveStaleSocket(box) {
  const script = 'require("net").createServer().listen(process.argv[1], () => process.kill(process.pid, "SIGKILL"))';
  await box.exec('node', ['-e', script, box.socketPath]);
  expect(statSync(box.socketPath).isSocket()).toBe(true);
}

test.for(['no socket', 'a stale socket'])('simultaneous starts over %s give one server', async (before, t) => {
  needs(t, 'ps');
  const box = sandbox(t);
  if (before === 'a stale socket') await leaveStaleSocket(box);
  const names = [...'abcdef'];
  await Promise.all(names.map((name) => box.ok('new', '-d', '-s', name)));
  expect((await box.call('window.list')).windows.map(({ name }) => name).sort()).toEqual(names);
  const servers = async () => {
    const { stdout } = await box.exec('ps', ['-Aww', '-o', 'args=']);
    return stdout.split('\n').filter((line) => line.startsWith(process.execPath) && line.includes(box.socketPath));
  };
  await expect.poll(servers).toHaveLength(1);
});

test('a lock left by a server that died does not block the next', async (t) => {
  const box = sandbox(t);
  mkdirSync(`${box.socketPath}.lock`);
  backdate(`${box.socketPath}.lock`);
  await box.ok('new', '-d');
  expect(existsSync(`${box.socketPath}.lock`)).toBe(false);
});

test.for(['socket', 'socket.lock', 'socket.lock/notes'])(
  "a person's file at %s is kept, and named",
  async (name, t) => {
    const box = sandbox(t);
    const path = box.write(name, 'precious');
    backdate(join(box.home, name.split('/')[0]));
    expect(await box.run('new', '-d')).toMatchObject({ code: 1, stderr: expect.stringContaining(box.socketPath) });
    expect(readFileSync(path, 'utf8')).toBe('precious');
  },
);

test('the socket and its folder are private, and made again when deleted', async (t) => {
  const { box, folder, path } = withDefaultSocket(t);
  expect((await box.exec('sh', ['-c', 'umask 0; programa new -d'])).code).toBe(0);
  const pid = await pidOn(path);
  for (const deleted of [path, folder, folder, path]) {
    expect([modeOf(folder), modeOf(path)]).toEqual([0o700, 0o600]);
    rmSync(deleted, { recursive: true });
    await expect.poll(() => pidOn(path)).toBe(pid);
    await expect.poll(() => readdirSync(folder)).toEqual(['default.sock']);
  }
});

test.for([
  ['is a link', (folder) => symlinkSync(dirname(folder), folder)],
  ['can be written by other users', (folder) => chmodSync(mkdirSync(folder, { recursive: true }), 0o770)],
  ['belongs to another user', (folder) => chownSync(mkdirSync(folder, { recursive: true }), 12_345, 12_345)],
])('server and client refuse a default folder that %s', async ([fault, prepare], t) => {
  if (fault.includes('belongs') && process.getuid() !== 0) t.skip('only root can give a folder away');
  const { box, folder, path } = withDefaultSocket(t);
  prepare(folder);
  expect(await box.run('new', '-d')).toMatchObject({ code: 1, stderr: expect.stringContaining(fault) });
  const server = await box.exec('node', [join(ROOT, 'dist/server.cjs'), path]);
  expect(server).toMatchObject({ code: 1, stdout: expect.stringContaining(fault) });
  expect(existsSync(path)).toBe(false);
});

test.for([
  ['its last window closes', (api) => api.call('window.close', { window_id: 'work' })],
  ['its last program exits', (api) => api.call('surface.send_text', { text: 'exit\n' })],
  ['it is asked to', (api) => api.call('system.shutdown')],
  ['it gets SIGTERM', async (api) => process.kill(await api.serverPid(), 'SIGTERM')],
])('the server exits when %s, and leaves no process or socket', async ([, end], t) => {
  const api = new Api(sandbox(t));
  await api.box.start();
  const pids = [await api.serverPid(), (await api.surface(await api.call('surface.current'))).pid];
  await end(api);
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(existsSync(api.box.socketPath)).toBe(false);
});

test('a server in which no window is opened exits', async (t) => {
  const box = sandbox(t);
  expect((await box.exec('node', [join(ROOT, 'dist/server.cjs'), box.socketPath])).code).toBe(0);
  expect(existsSync(box.socketPath)).toBe(false);
});

test('the log is private and bounded, and keeps the newest entries', (t) => {
  const folder = join(sandbox(t).home, 'logs');
  const log = new Log(join(folder, 'server.log'));
  for (let n = 0; n < 1000; n++) log.info('test', `entry ${n} ${'x'.repeat(100_000)}`);
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_100_000);
  expect(readFileSync(log.path, 'utf8')).toContain('entry 999');
  expect(modeOf(log.path)).toBe(0o600);
});
