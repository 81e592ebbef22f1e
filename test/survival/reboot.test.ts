import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { framed } from '../../src/server/core/saving/journal.ts';
import { processes } from '../../src/server/host/processes.ts';
import { standInAgent, startSession } from '../server/features/agents/resume/support.ts';
import { readIn, withoutRealAgents } from '../server/features/usage/support.ts';
import { needs, PROMPT, sandbox, which } from '../support/sandbox.ts';
import {
  allText,
  capabilities,
  echo,
  ended,
  everyProcess,
  killAll,
  notices,
  outline,
  saved,
  shellPid,
  signal,
  someWork,
  stateFolder,
} from './support.ts';

async function expectRestored(box, work, args = []) {
  const host = await box.open(args);
  expect(await outline(box)).toEqual(work.outline);
  expect(await allText(box, work.ids[0])).toMatch(/^line-1\n[\s\S]*^line-500\n[\s\S]*^\[Restored from /m);
  expect(await echo(box, work.ids[1], '$PWD')).toBe(work.cwd);
  expect(await shellPid(box, work.ids[0])).not.toBe(work.shells[0]);
  return host;
}

test('after every process is killed at once, programa restores the work, and reruns nothing', async (t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  const command = 'echo $$ >> ran; exec sleep 600';
  const { surface_id } = await box.call('workspace.create', {
    surface_id: work.ids[2],
    initial_command: command,
    cwd: box.home,
  });
  await box.call('surface.send_text', { surface_id: work.ids[2], text: "printf '\\e[?1049h\\e[?1h'; sleep 601\n" });
  await saved(box, '"command":"printf');
  await expect.poll(() => readIn(box, 'ran')).toMatch(/^\d+\n$/);
  work.outline = await outline(box);
  const ran = readIn(box, 'ran');
  await killAll(box, [...work.shells, Number(ran)]);

  const host = await expectRestored(box, work);
  await host.waitForText('the api');
  await box.waitForText({ surface_id }, `Not run again: ${command}]\n${PROMPT}`);
  await box.waitForText(
    { surface_id: work.ids[2] },
    /answer\d+=\d+\.[\s\S]*Not run again: printf .* sleep 601\]\nready>/,
  );
  expect(readIn(box, 'ran')).toBe(ran);
  expect(await notices(box)).toEqual([]);
  const folder = stateFolder(box);
  await saved(box, 'line-500');
  for (const name of readdirSync(folder)) {
    expect(statSync(join(folder, name), { throwIfNoEntry: false })?.mode ?? 0o100600, name).toBe(0o100600);
  }
  for (const path of [folder, dirname(folder)]) expect(statSync(path).mode & 0o777).toBe(0o700);
});

test.for([
  ['the server first', ([server, standby, ...shells]) => [server, standby, ...shells]],
  ['the standby first', ([server, standby, ...shells]) => [standby, shells[2], server, ...shells]],
  [
    'some shells first',
    ([server, standby, ...shells]) => [shells[1], shells[3], shells[0], server, standby, shells[2]],
  ],
  ['all shells first', ([server, standby, ...shells]) => [...shells.toReversed(), standby, server]],
])('a shutdown that ends %s is not saved as an empty layout', async ([, order], t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  const pids = await everyProcess(box, work.shells);
  for (const pid of order(pids)) {
    // An interactive shell ignores SIGTERM, so a shutdown sends it SIGHUP too.
    signal([pid], 'SIGTERM');
    signal(work.shells.includes(pid) ? [pid] : [], 'SIGHUP');
    await ended(pid);
  }
  await ended(...pids);
  await expectRestored(box, work, ['attach', '-t', 'work']);
});

test.for(['SIGTERM', 'SIGKILL'] as const)(
  'the pane in view works while the others are restored, and a %s then loses none of them',
  async (name, t) => {
    const box = sandbox(t);
    await box.start();
    const ids: string[] = [];
    for (let index = 0; index < 60; index++) {
      const argv = ['sh', '-c', `echo text-$((${index} * 2)).; exec cat`];
      ids.push((await box.call('workspace.create', { argv })).surface_id);
    }
    for (const [index, surface_id] of ids.entries()) await box.waitForText({ surface_id }, `text-${index * 2}.`);
    const focused = await box.call('surface.create', {});
    await box.call('surface.focus', { surface_id: focused.surface_id });
    const { server_pid } = await capabilities(box);
    signal([server_pid], 'SIGTERM');
    await ended(server_pid);

    const slowDisk = `
      const fs = require('fs'), read = fs.readFileSync;
      fs.readFileSync = (path, options) => {
        if (String(path).endsWith('.journal') && !fs.existsSync(process.env.HOME + '/hurry')) {
          fs.appendFileSync(process.env.HOME + '/reads', process.pid + ' ' + path + '\\n');
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
        }
        return read(path, options);
      };`;
    box.env.NODE_OPTIONS = `--require ${box.write('slow-disk.cjs', slowDisk)}`;
    const host = box.spawnInPty('programa', []);
    await host.waitForText(/Restored from.*ready>/s);
    host.type('echo typed-$((6 * 7))\r');
    await host.waitForText('typed-42');
    const reads = readIn(box, 'reads').trim().split('\n');
    expect(reads.length).toBeLessThan(ids.length);
    expect(reads[0], 'the tab that takes keys comes first').toContain(focused.surface_id);
    await host.dispose();
    const pid = Number.parseInt(reads[0], 10);
    signal([pid], name);
    box.write('hurry', '');
    await ended(pid);

    await box.open();
    for (const [index, id] of ids.entries()) expect(await allText(box, id)).toContain(`text-${index * 2}.`);
  },
);

test('programa run while the server is still saving waits for that, and restores all', async (t) => {
  const box = sandbox(t);
  const slowDisk = `
    const fs = require('fs'), write = fs.writeFileSync;
    fs.writeFileSync = (path, text, options) => {
      if (String(text).includes('"ending":"stopped"')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
      write(path, text, options);
    };`;
  box.env.NODE_OPTIONS = `--require ${box.write('slow-disk.cjs', slowDisk)}`;
  const work = await someWork(box);
  await echo(box, work.ids[0], 'the-last-words');
  process.kill((await capabilities(box)).server_pid, 'SIGTERM');
  await expectRestored(box, work);
  expect(await allText(box, work.ids[0])).toContain('=the-last-words');
});

test('a server whose programs were killed with it leaves the work to be restored', async (t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  const [server, standby, ...shells] = await everyProcess(box, work.shells);
  signal([server], 'SIGSTOP');
  signal(shells, 'SIGKILL');
  await ended(...shells);
  signal([server], 'SIGKILL');
  await ended(standby);
  await expectRestored(box, work);
});

test.for([
  ['zsh in the middle of a command', 'zsh', [], 'SIGHUP'],
  ['fish in the middle of a command', 'fish', [], 'SIGHUP'],
  ['a program that exits with 143', 'bash', ['sh', '-c', 'trap "exit 143" TERM; cat'], 'SIGTERM'],
])('when a shutdown begins with the only pane, %s, the work comes back', async ([, shell, argv, name], t) => {
  needs(t, shell);
  const box = sandbox(t, { shell: which(shell) });
  box.write('.zshrc', '');
  await box.ok('new', '-d', '-s', 'work', ...argv);
  const { surface_id } = await box.call('surface.current', {});
  await box.call('surface.send_text', { surface_id, text: `sh -c 'sleep 0.4; echo "under $PPID"; cat'\n` });
  await box.waitForText({ surface_id }, argv.length > 0 ? /under[\s\S]*under/ : /under \d+/);
  const { server_pid, standby_pid } = await capabilities(box);
  const [, ...children] = (await processes.table()).treeOf(server_pid).map(({ pid }) => pid);
  signal(
    children.filter((pid) => pid !== standby_pid),
    name,
  );
  await ended(server_pid);
  await box.spawnInPty('programa').waitForText('[Restored from');
  expect((await box.call('surface.current', {})).surface_id).toBe(surface_id);
});

test.for([
  ['ctrl+d in a shell', [], PROMPT, '\x04'],
  [
    'a key in a full-screen program of an earlier server',
    ['sh', '-c', 'printf "\\033[?1049hquit?"; read _'],
    'quit?',
    '\r',
  ],
])('work that ends with %s does not come back by itself', async ([, argv, shown, text], t) => {
  const box = sandbox(t);
  await box.ok('new', '-d', ...argv);
  await box.waitForText({}, shown);
  if (argv.length > 0) await box.ok('restart-server');
  const { server_pid } = await capabilities(box);
  await box.call('surface.send_text', { text });
  await ended(server_pid);
  expect((await box.open()).screen).not.toContain('Restored');
});

test('closing the last window just after a program was killed is no shutdown, and leaves a snapshot', async (t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  await box.ok('kill-session', '-t', 'other');
  process.kill(shells[1], 'SIGKILL');
  await expect.poll(async () => JSON.stringify(await outline(box))).not.toContain(ids[1]);
  const { server_pid } = await capabilities(box);
  await box.ok('kill-session', '-t', 'work');
  await ended(server_pid);
  expect((await box.open()).screen).not.toContain('Restored');
  await box.ok('snapshot', 'restore');
  expect(await allText(box, ids[0])).toContain('line-500');
});

test.for(['a save', 'a restart'])(
  'files that were deleted under the server are all made again by %s',
  async (by, t) => {
    const box = sandbox(t);
    const work = await someWork(box);
    await box.call('buffer.set', { text: 'a buffer' });
    await saved(box, 'a buffer');
    // In one step, since the server may write there meanwhile.
    renameSync(join(box.home, '.programa/saved'), join(box.home, 'deleted'));
    if (by === 'a restart') await box.ok('restart-server');
    await echo(box, work.ids[1], 'afterwards');
    for (const text of ['=afterwards', 'line-500', 'a buffer']) await saved(box, text);
    await saved(box, 'the api', /^state\.json$/);
    expect(await notices(box)).toEqual([]);
  },
);

test('a killed shell leaves the saved state after a while, and one that exits at once', async (t) => {
  const box = sandbox(t);
  const { ids, shells } = await someWork(box);
  const folder = stateFolder(box);
  const state = () => readFileSync(join(folder, 'state.json'), 'utf8');
  await box.waitForText({ surface_id: ids[2] }, /answer\d+=\d+\.\nready>/);
  process.kill(shells[1], 'SIGKILL');
  await expect.poll(async () => JSON.stringify(await outline(box))).not.toContain(ids[1]);
  await box.call('surface.send_text', { surface_id: ids[2], text: 'exit\n' });
  await expect.poll(state).not.toContain(ids[2]);
  expect(state()).toContain(ids[1]);
  await expect.poll(state).not.toContain(ids[1]);
  await expect.poll(() => readdirSync(folder).filter((name) => name.endsWith('.journal'))).toHaveLength(2);
});

test.for([
  ['truncated', (path) => truncateSync(path, 200), 'is cut short or damaged'],
  ['empty', (path) => truncateSync(path, 0), 'is cut short or damaged'],
  ['corrupt', (path) => writeFileSync(path, readFileSync(path, 'utf8').replace('"panes":[', '"panes":[7,')), 'damaged'],
  [
    'newer',
    (path) => writeFileSync(path, readFileSync(path, 'utf8').replace('"version":1', '"version":2')),
    'newer release',
  ],
])(
  'a state file that is %s is set aside with a message, and the last good one is used',
  async ([, harm, message], t) => {
    const box = sandbox(t);
    const work = await someWork(box);
    await saved(box, 'notes.md', /^backup\.json$/);
    await killAll(box, work.shells);
    const folder = stateFolder(box);
    harm(join(folder, 'state.json'));
    const harmed = readFileSync(join(folder, 'state.json'));

    const host = await expectRestored(box, work);
    await host.waitForText('A saved state could not be used');
    const aside = readdirSync(folder).find((name) => name.startsWith('state.json.unreadable-'));
    expect(readFileSync(join(folder, aside))).toEqual(harmed);
    expect(await notices(box)).toEqual([expect.stringMatching(new RegExp(`${message}.*${aside}`))]);
  },
);

test('a damaged scrollback file and a missing directory cost only themselves', async (t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  await killAll(box, work.shells);
  writeFileSync(join(stateFolder(box), `${work.ids[2]}.journal`), 'something else');
  rmSync(work.cwd, { recursive: true });
  await expectRestored(box, { ...work, cwd: box.home });
  expect(await allText(box, work.ids[1])).toContain('no such directory');
  expect(await notices(box)).toEqual([expect.stringContaining(`${work.ids[2]}.journal`)]);
});

test('a scrollback file with a sound entry that cannot be loaded costs only itself', async (t) => {
  const box = sandbox(t);
  const work = await someWork(box);
  await killAll(box, work.shells);
  const path = join(stateFolder(box), `${work.ids[2]}.journal`);
  appendFileSync(path, Buffer.concat(framed(Buffer.from('{"chunks":7}'), [])));
  await expectRestored(box, work);
  expect(await notices(box)).toEqual([expect.stringContaining(`${work.ids[2]}.journal`)]);
});

test('when nothing can be written, there is one warning, no pane ends, and saving comes back', async (t) => {
  needs(t, 'prlimit');
  const box = sandbox(t);
  const work = await someWork(box);
  const { server_pid } = await capabilities(box);
  const limit = (bytes) => box.exec('prlimit', ['--pid', `${server_pid}`, `--fsize=${bytes}:`]);
  await limit(100);
  const { surface_id } = await box.call('surface.split', { direction: 'down' });
  const shell = await shellPid(box, surface_id);
  await echo(box, work.ids[0], 'meanwhile');
  await expect.poll(() => notices(box)).toEqual([expect.stringContaining('Your work is not being saved')]);
  expect((await box.run('restart-server')).stderr).toContain('the state could not be saved');
  expect(await shellPid(box, work.ids[0])).toBe(work.shells[0]);

  await limit('unlimited');
  await saved(box, '=meanwhile');
  await saved(box, surface_id, /^state\.json$/);
  expect(await notices(box)).toHaveLength(1);
  work.outline = await outline(box);
  await killAll(box, [...work.shells, shell]);
  await expectRestored(box, work);
});

test.for([false, true])(
  'a running agent can be resumed after a reboot (app.autoResumeAgents: %s)',
  async (isAutomatic, t) => {
    const box = withoutRealAgents(sandbox(t, { settings: { app: { autoResumeAgents: isAutomatic } } }));
    standInAgent(box, 'codex');
    await box.start();
    const { surface_id } = await box.call('surface.current', {});
    const shell = await shellPid(box, surface_id);
    // As when its worktree has been removed since.
    await startSession(box, surface_id, 'running-session', { provider: 'codex', cwd: join(box.home, 'gone') });
    await saved(box, 'running-session', /^state\.json$/);
    await killAll(box, [shell]);
    await box.open();
    if (!isAutomatic) {
      await echo(box, surface_id, 'started');
      expect(existsSync(join(box.home, 'resumed'))).toBe(false);
      await expect.poll(async () => (await box.run('resume', '--surface', surface_id)).stderr).toBe('');
    }
    await expect.poll(() => readIn(box, 'resumed')).toBe(JSON.stringify([box.home, 'resume', 'running-session']));
  },
);
