import { chmodSync, cpSync, existsSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutRealAgents } from '../cli/hooks/support.ts';
import { needs, ROOT, type Sandbox, sandbox } from '../support/sandbox.ts';

async function doctor(box: Sandbox, env = {}, root = ROOT) {
  const { code, stdout } = await box.exec(process.execPath, [join(root, 'bin/programa'), 'doctor', '--json'], { env });
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const faults = checks.filter(({ status }) => status !== 'ok');
  for (const { fix } of faults) expect(fix).toMatch(/\w/);
  return Object.fromEntries(faults.map(({ id, status, message }) => [id, `${status}: ${message}`]));
}

test('a sound install has no findings, with a server or without', async (t) => {
  needs(t, 'git', 'infocmp');
  const box = withoutRealAgents(sandbox(t));
  expect(await box.ok('doctor')).toMatch(/^ok +install .*not running.*\n0 errors, 0 warnings\n$/s);
  expect(existsSync(box.socketPath)).toBe(false);
  await box.start();
  expect(await doctor(box)).toEqual({});
  chmodSync(box.socketPath, 0o666);
  expect(await doctor(box)).toEqual({ socket: expect.stringMatching(/^warning: other users/) });
});

test("a package manager's shim counts as the copy that it runs", async (t) => {
  const box = withoutRealAgents(sandbox(t));
  const other = join(box.home, 'other');
  for (const folder of ['bin', 'dist']) cpSync(join(ROOT, folder), join(other, folder), { recursive: true });
  const findingWithShimFor = async (root: string) => {
    box.write('shims/programa', `#!/bin/sh\nexec node "${root}/bin/programa" "$@"\n`, 0o755);
    return (await doctor(box, { PATH: `${box.home}/shims:${box.env.PATH}` })).install;
  };
  expect(await findingWithShimFor(ROOT)).toBeUndefined();
  expect(await findingWithShimFor(other)).toMatch(/^warning: PATH leads to another programa/);
});

test('poor surroundings are warnings', async (t) => {
  const box = sandbox(t, { shell: '/bin/sh', settings: { panes: { mux: 3 } } });
  box.write('.config/programa/layouts/dev.json', '{}');
  expect(await doctor(box, { PATH: box.home, TERM: 'vt100', LC_ALL: 'C' })).toEqual({
    install: 'warning: programa is not on PATH',
    git: 'warning: git does not run',
    settings: expect.stringMatching(/^warning: .*settings.json line 1: unknown setting panes.mux/),
    layouts: expect.stringMatching(/^warning: .*dev.json: line 1: layout is required/),
    shell: 'warning: /bin/sh has no shell integration',
    terminal: 'warning: TERM is vt100, with no colours',
    locale: expect.stringMatching(/^warning: LC_ALL is C,/),
    terminfo: 'warning: not checked: there is no infocmp',
  });
});

test('an agent on PATH is checked for its hooks, and is not run', async (t) => {
  const box = withoutRealAgents(sandbox(t));
  const addAgent = (name) => box.write(`agents/${name}`, '#!/bin/sh\n: >"$HOME/ran"\n', 0o755);
  const finding = async (env = {}) => (await doctor(box, env)).agents;
  addAgent('claude');
  expect(await finding()).toMatch(/^warning: Claude Code is set up .* has not reported yet/);
  await box.start();
  const { surface_id } = await box.call('surface.current', {});
  const reports = (provider) =>
    box.call('hook.report', { surface_id, provider, event: 'turn_start', session_id: provider });
  await reports('claude');
  expect(await finding()).toBeUndefined();
  expect(await finding({ PROGRAMA_SURFACE_ID: 'x' })).toMatch(/^warning: .*comes before programa's wrapper/);
  addAgent('gemini');
  expect(await finding()).toBe('warning: Gemini CLI has no hooks, so it gets no checkpoints');
  await box.ok('integration', 'install', 'gemini', '--yes');
  expect(await finding()).toMatch(/^warning: Gemini CLI is set up .* has not reported yet/);
  await reports('gemini');
  expect(await finding()).toBeUndefined();
  box.write('.claude/settings.json', '{"disableAllHooks": true}');
  expect(await finding()).toMatch(/^warning: .*disableAllHooks/);
  addAgent('codex');
  box.write('.codex/hooks.json', '{');
  expect(await finding()).toMatch(/^warning: .*hooks.json: line 1/);
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
});

test('a damaged install and an unsafe socket folder are errors', async (t) => {
  const box = sandbox(t);
  const copy = join(box.home, 'copy');
  for (const name of ['bin', 'dist', 'package.json']) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  const folder = join(box.home, `programa-${process.getuid()}`);
  mkdirSync(folder);
  chmodSync(folder, 0o777);
  expect(await doctor(box, { PROGRAMA_SOCKET_PATH: undefined }, copy)).toMatchObject({
    install: expect.stringMatching(/^error: .* lacks shell/),
    pty: expect.stringMatching(/^error: .*node-pty/),
    socket: expect.stringMatching(/^error: .*can be written by other users/),
  });
});

test.for([
  ['{"id":1,"ok":true,"result":{"release":"0.0.1","server_pid":7}}\n', /^warning: .*release 0\.0\.1/],
  ['', /^error: no server of ours answers/],
])('a server that answers %j', async ([reply, finding], t) => {
  const box = sandbox(t);
  const path = join(box.home, 'other');
  const other = createServer((connection) => connection.on('data', () => connection.write(reply))).listen(path);
  box.onCleanup(() => other.close());
  expect((await doctor(box, { PROGRAMA_SOCKET_PATH: path })).server).toMatch(finding);
});
