import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { attempt } from '../../src/base/runtime/proc-files.ts';
import { isAlive, processes } from '../../src/server/host/processes.ts';
import { PROMPT, ROOT, type Sandbox } from '../support/sandbox.ts';

export function seeded(seed: number): () => number {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

export const capabilities = (box: Sandbox) => box.call('system.capabilities', {});

/** Kills the server, and waits for the next. */
export async function crash(box: Sandbox): Promise<void> {
  const { server_pid } = await capabilities(box);
  process.kill(server_pid, 'SIGKILL');
  await replaced(box, server_pid);
}

export async function replaced(box: Sandbox, pid: number): Promise<void> {
  const now = () =>
    capabilities(box).then(
      ({ server_pid }) => server_pid,
      () => pid,
    );
  await expect.poll(now, { interval: 5 }).not.toBe(pid);
}

export const ended = (...pids: number[]) => expect.poll(() => pids.filter(isAlive)).toEqual([]);

let asked = 0;

/** What a shell makes of some words. */
export async function echo(box: Sandbox, surface_id: string, words: string): Promise<string> {
  const mark = `answer${++asked}`;
  await box.call('surface.send_text', { surface_id, text: `echo ${mark}"="${words}.\n` });
  const answer = new RegExp(`${mark}=(.*)\\.`);
  return answer.exec(await box.waitForText({ surface_id }, answer))[1];
}

export const shellPid = async (box: Sandbox, surface_id: string) => Number(await echo(box, surface_id, '$$'));

export const allText = async (box: Sandbox, surface_id: string) =>
  (await box.call('surface.read_text', { surface_id, scrollback: true })).text;

export const notices = async (box: Sandbox) =>
  (await box.call('notification.list', {})).notifications.map(({ title, body }) => `${title}: ${body}`);

/** The folder of the newest server's saved state. */
export function stateFolder(box: Sandbox): string {
  const saved = join(box.home, '.programa/saved');
  const root = join(saved, readdirSync(saved)[0]);
  return join(root, String(Math.max(...readdirSync(root).map(Number).filter(Boolean))));
}

/** Waits until the text is on disk. */
export async function saved(box: Sandbox, text: string, name = /\.(journal|output)$/): Promise<void> {
  const read = () => {
    const folder = stateFolder(box);
    return readdirSync(folder).some(
      (each) => name.test(each) && readFileSync(join(folder, each), 'utf8').includes(text),
    );
  };
  await expect.poll(read, { message: `"${text}" is saved` }).toBe(true);
}

/** The server, its standby and every program. */
export async function everyProcess(box: Sandbox, shells: number[]): Promise<number[]> {
  const { server_pid, standby_pid } = await capabilities(box);
  const table = await processes.table();
  return [server_pid, standby_pid, ...shells.flatMap((pid) => table.treeOf(pid).map((row) => row.pid))];
}

export function signal(pids: number[], name: NodeJS.Signals): void {
  // One may end at any moment, of the signal to another.
  for (const pid of pids) attempt(() => process.kill(pid, name));
}

/** As a power cut does: nothing gets to react. */
export async function killAll(box: Sandbox, shells: number[]): Promise<void> {
  const pids = await everyProcess(box, shells);
  signal(pids, 'SIGSTOP');
  signal(pids, 'SIGKILL');
  await ended(...pids);
}

/** The parts of the tree that must come back. */
export async function outline(box: Sandbox) {
  const { windows } = await box.call('system.tree', { all_windows: true });
  return windows.map(({ id, ref, name, workspaces }) => ({
    id,
    ref,
    name,
    workspaces: workspaces.map(({ id, ref, selected, panes }) => ({
      id,
      ref,
      selected,
      panes: panes.map(({ id, ref, focused, surfaces }) => ({
        id,
        ref,
        focused,
        surfaces: surfaces.map(({ id, ref, type }) => ({ id, ref, type })),
      })),
    })),
  }));
}

/** Two windows, with a split, a tab, a named workspace, another directory and some scrollback. */
export async function someWork(box: Sandbox) {
  await box.start();
  box.write('project/notes.md', '# Notes\n');
  const cwd = join(box.home, 'project');
  const first = await box.call('surface.current', {});
  const split = await box.call('surface.split', { direction: 'right', cwd });
  const named = await box.call('workspace.create', { title: 'the api' });
  const other = await box.call('window.create', { name: 'other' });
  await box.call('markdown.open', { path: join(cwd, 'notes.md'), surface_id: other.surface_id });
  const ids = [first, split, named, other].map(({ surface_id }) => surface_id);
  for (const surface_id of ids) await box.waitForText({ surface_id }, PROMPT);
  await box.call('surface.send_text', { surface_id: first.surface_id, text: 'seq -f line-%g 500\n' });
  const shells = [];
  for (const surface_id of ids) shells.push(await shellPid(box, surface_id));
  await saved(box, 'notes.md', /^state\.json$/);
  return { ids, shells, cwd, outline: await outline(box) };
}

/** A copy of the package, which a test can change as an upgrade would. Returns its folder. */
export function install(box: Sandbox, name = 'package'): string {
  const folder = join(box.home, name);
  for (const part of ['bin', 'dist', 'shell', 'package.json'])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}
