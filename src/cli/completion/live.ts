import { SocketClient } from '../../client/client.ts';
import type { Offer } from '../params.ts';
import type { Candidate } from './expect.ts';

/** A person is waiting at a prompt. */
const PATIENCE_MS = 1000;

type LiveOffer = Exclude<Offer, readonly string[] | 'path'>;

async function ask(client: SocketClient, offer: LiveOffer, repo: string): Promise<Candidate[]> {
  if (offer === 'task') {
    const { worktrees } = await client.call('worktree.list', { repo });
    return worktrees.slice(1).flatMap(({ branch }) => (branch ? { word: branch } : []));
  }
  if (offer === 'dropped task')
    return (await client.call('task.dropped', { repo })).tasks.map(({ branch }) => ({ word: branch }));
  if (offer === 'layout') return (await client.call('layout.list', {})).layouts.map(({ name }) => ({ word: name }));
  if (offer === 'buffer') return (await client.call('buffer.list', {})).buffers.map(({ name }) => ({ word: name }));
  if (offer === 'method') return (await client.call('system.capabilities')).methods.map((word) => ({ word }));

  const { windows } = await client.call('system.tree', { all_windows: true });
  if (offer === 'window') return windows.map(({ name, ref }) => ({ word: name, note: ref }));
  const workspaces = windows.flatMap((window) => window.workspaces);
  if (offer === 'workspace') return workspaces.map(({ ref, title }) => ({ word: ref, note: title }));
  return workspaces.flatMap(({ title, panes }) =>
    panes.flatMap((pane) =>
      offer === 'pane'
        ? { word: pane.ref, note: `in ${title}` }
        : pane.surfaces.map((surface) => ({ word: surface.ref, note: `${surface.title}, in ${title}` })),
    ),
  );
}

/** The names that a running server has. None if there is no server, or it is slow. */
export async function liveCandidates(socketPath: string, offer: LiveOffer, repo: string): Promise<Candidate[]> {
  const client = await SocketClient.connect(socketPath).catch(() => undefined);
  if (!client) return [];
  const timer = setTimeout(() => client.close(), PATIENCE_MS);
  const candidates = await ask(client, offer, repo).catch(() => []);
  clearTimeout(timer);
  client.close();
  return candidates;
}
