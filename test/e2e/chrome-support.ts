import type { TestContext } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { type Sandbox, type SandboxOptions, sandbox } from '../support/sandbox.ts';

type Point = { x: number; y: number };
type Options = SandboxOptions & { cols?: number; rows?: number };

/** Waits for a text, and gives its place. */
export async function placeOf(host: HostTerminal, text: string, from: Partial<Point> = {}): Promise<Point> {
  await host.waitFor(`"${text}"`, () => {
    try {
      return host.find(text, from);
    } catch {
      return false;
    }
  });
  return host.find(text, from);
}

export const beside = ({ x, y }: Point, right: number, down = 0): Point => ({ x: x + right, y: y + down });

export const hover = (host: HostTerminal, at: Point): void => host.mouse('move', at, 'none');

export async function choose(host: HostTerminal, label: string): Promise<void> {
  host.click(await placeOf(host, label));
}

export async function addTab(box: Sandbox, title: string, params: { pane_id?: string; argv?: string[] } = {}) {
  const { surface_id } = await box.call('surface.create', params);
  await box.call('tab.action', { surface_id, action: 'rename', title });
  return surface_id;
}

/** A client on one pane with these tabs, the first of them selected, in the workspace `home`. */
export async function withTabs(t: TestContext, [first = '', ...others]: string[], options: Options = {}) {
  const box = sandbox(t, options);
  await box.start();
  const { surface_id, workspace_id, pane_id } = await box.call('surface.current', {});
  await box.call('workspace.rename', { workspace_id, title: 'home' });
  await box.call('tab.action', { surface_id, action: 'rename', title: first });
  const ids = [surface_id];
  for (const title of others) ids.push(await addTab(box, title));
  return { box, ids, pane_id, workspace_id, host: await box.open([], options) };
}

/** A client on these workspaces, the first of them selected. */
export async function withRows(t: TestContext, titles: string[], options: Options = {}) {
  const box = sandbox(t, { ...options, settings: { app: { newWorkspacePlacement: 'end' }, ...options.settings } });
  await box.start();
  const rows: { workspace_id: string; surface_id: string }[] = [];
  for (const title of titles) {
    const { workspace_id, surface_id } = await box.call(
      title === titles[0] ? 'surface.current' : 'workspace.create',
      {},
    );
    await box.call('workspace.rename', { workspace_id, title });
    rows.push({ workspace_id, surface_id });
  }
  const row = (index: number) => rows[index] as { workspace_id: string; surface_id: string };
  return { box, row, host: await box.open([], options) };
}

/** The titles of the current workspace's tabs, pane by pane. */
export async function tabTitles(box: Sandbox): Promise<string[][]> {
  const { panes } = await box.call('pane.list', {});
  const lists = await Promise.all(
    panes.map(({ id }) => box.call('pane.surfaces', { pane_id: id }).catch(() => undefined)),
  );
  return lists.map((list) => list?.surfaces.map(({ title }) => title) ?? []);
}

export const rowTitles = async (box: Sandbox): Promise<string[]> =>
  (await box.call('workspace.list', {})).workspaces.map(({ title }) => title);

export const selectedRow = async (box: Sandbox): Promise<string> =>
  (await box.call('workspace.current', {})).workspace.title;
