import { focusedSurface } from '../../../model/state.ts';
import { layoutString } from './layout-string.ts';
import type { Notice, TmuxServer } from './server.ts';

/* Comparing the model with what it was, rather than being told, misses no way to change it: a key, a script or an exit. */

type Named<Key extends keyof Notice> = NonNullable<Notice[Key]>;

export interface Summary {
  sessions: Map<string, Named<'session'> & { selectedId?: string; windowIds: string[] }>;
  windows: Map<string, Named<'window'> & { layout: string; size: string; paneCount: number; activeId?: string }>;
  surfaces: Map<string, Named<'surface'> & { title: string | null; isInMode: boolean; isFocused: boolean }>;
  clients: Map<string, { sessionId: string; size?: string; isFocused?: boolean }>;
  /** The client last used. */
  leader?: string;
  buffers: Map<string, object>;
}

export function summarize(server: TmuxServer): Summary {
  const { clients, core } = server;
  const summary: Summary = {
    sessions: new Map(),
    windows: new Map(),
    surfaces: new Map(),
    clients: new Map(),
    leader: clients[0]?.attached && clients[0].name,
    buffers: new Map(core.buffers.all().map((buffer) => [buffer.name, buffer])),
  };
  const focusedIds = clients.map(
    ({ attached }) => attached?.hostFocused && attached.workspace && focusedSurface(attached.workspace).id,
  );
  for (const { name, sessionId, cols, rows, attached } of clients)
    summary.clients.set(name, { sessionId, size: attached && `${cols}x${rows}`, isFocused: attached?.hostFocused });
  for (const { id, ref, name, workspaces } of server.snapshot().sessions) {
    const selectedId = workspaces.find(({ selected }) => selected)?.id;
    summary.sessions.set(id, { id, ref, name, selectedId, windowIds: workspaces.map((window) => window.id) });
    for (const { id, ref, title, layout, zoomed, panes } of workspaces) {
      const activeId = panes.find(({ focused }) => focused)?.surfaces.find(({ selected }) => selected)?.id;
      const shape = { layout: `${layoutString(layout)}${zoomed}`, size: `${layout.width}x${layout.height}` };
      summary.windows.set(id, { id, ref, title, ...shape, paneCount: panes.length, activeId });
      for (const { id, ref, title, terminal } of panes.flatMap(({ surfaces }) => surfaces))
        summary.surfaces.set(id, {
          id,
          ref,
          title,
          isInMode: !!terminal?.isInMode,
          isFocused: focusedIds.includes(id),
        });
    }
  }
  return summary;
}

function* ofSessions(before: Summary, now: Summary): Iterable<Notice> {
  function* links(name: string, from: Summary, without: Summary, isWanted = (_: string) => true): Iterable<Notice> {
    for (const session of from.sessions.values()) {
      const others = new Set(without.sessions.get(session.id)?.windowIds);
      for (const id of session.windowIds)
        if (!others.has(id) && isWanted(id)) yield { name, session, window: from.windows.get(id) };
    }
  }
  for (const [id, session] of before.sessions) if (!now.sessions.has(id)) yield { name: 'session-closed', session };
  yield* links('window-linked', now, before, (id) => before.windows.has(id));
  for (const [id, session] of now.sessions) {
    const old = before.sessions.get(id);
    if (old && old.name !== session.name) yield { name: 'session-renamed', session };
    if (old && old.selectedId !== session.selectedId) yield { name: 'session-window-changed', session };
  }
  yield* links('window-linked', now, before, (id) => !before.windows.has(id));
  yield* links('window-unlinked', before, now);
  for (const [id, session] of now.sessions) if (!before.sessions.has(id)) yield { name: 'session-created', session };
}

function* ofWindows(before: Summary, now: Summary): Iterable<Notice> {
  for (const [id, window] of now.windows) {
    const old = before.windows.get(id);
    if (!old) continue;
    const layout = old.layout !== window.layout && 'window-layout-changed';
    const pane = old.activeId !== window.activeId && 'window-pane-changed';
    const names = [
      ...(window.paneCount < old.paneCount ? [layout, pane] : [pane, layout]),
      old.size !== window.size && 'window-resized',
      old.title !== window.title && 'window-renamed',
    ];
    for (const name of names) if (name) yield { name, window };
  }
}

function* ofPanes(before: Summary, now: Summary): Iterable<Notice> {
  for (const [id, surface] of now.surfaces) {
    const old = before.surfaces.get(id);
    if (old && old.title !== surface.title) yield { name: 'pane-title-changed', surface };
    if (old && old.isInMode !== surface.isInMode) yield { name: 'pane-mode-changed', surface };
    if (old?.isFocused && !surface.isFocused) yield { name: 'pane-focus-out', surface };
  }
  for (const [id, surface] of now.surfaces)
    if (surface.isFocused && !before.surfaces.get(id)?.isFocused) yield { name: 'pane-focus-in', surface };
}

function* ofClients(before: Summary, now: Summary): Iterable<Notice> {
  for (const client of before.clients.keys()) if (!now.clients.has(client)) yield { name: 'client-detached', client };
  for (const [client, { sessionId, size, isFocused }] of now.clients) {
    const old = before.clients.get(client);
    const names = [
      old?.sessionId !== sessionId && 'client-session-changed',
      !old && 'client-attached',
      old && client === now.leader && client !== before.leader && 'client-active',
      old && old.size !== size && 'client-resized',
      old && old.isFocused !== isFocused && `client-focus-${isFocused ? 'in' : 'out'}`,
    ];
    for (const name of names) if (name) yield { name, client };
  }
}

/** In the order in which tmux tells of them. */
export function* changesBetween(before: Summary, now: Summary): Iterable<Notice> {
  for (const changes of [ofSessions, ofWindows, ofPanes, ofClients]) yield* changes(before, now);
  for (const buffer of before.buffers.keys())
    if (!now.buffers.has(buffer)) yield { name: 'paste-buffer-deleted', buffer };
  for (const [buffer, content] of now.buffers)
    if (before.buffers.get(buffer) !== content) yield { name: 'paste-buffer-changed', buffer };
}
