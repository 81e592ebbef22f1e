import { randomUUID } from 'node:crypto';
import { numberOf } from '../../../../protocol/tmux/snapshot.ts';
import type { NamedView, Window } from '../../../model/state.ts';
import { namedViewOf, tmuxData, tmuxOption } from '../../../model/tmux.ts';
import type { TmuxSession } from '../tree.ts';
import type { TmuxServer } from './server.ts';

/* A group of sessions is one window of ours. The window is one of the sessions, and each other is a named view of it. */

const windowOf = ({ core }: TmuxServer, { windowId }: TmuxSession): Window => core.find.window({ window_id: windowId });

/** Gives the id of the new session. As in tmux, it starts on the first window. */
export function addToGroup(server: TmuxServer, session: TmuxSession, name: string | undefined): string {
  const data = tmuxData(windowOf(server, session));
  const ref = `window:${++server.core.state.lastRefs.window}`;
  data.group ??= session.name;
  const view: NamedView = {
    id: randomUUID().toUpperCase(),
    ref,
    name: name ?? `${data.group}-${numberOf({ ref })}`,
    createdAt: Date.now(),
    selectedId: session.workspaces[0]?.id as string,
    previousId: null,
  };
  data.views = [...(data.views ?? []), view];
  server.core.settle();
  return view.id;
}

/** False if the session is a window itself. */
export function renameView(server: TmuxServer, session: TmuxSession, name: string): boolean {
  const view = namedViewOf(windowOf(server, session), session.id);
  if (!view) return false;
  view.name = name;
  server.core.settle();
  return true;
}

/** Ends one session, and no program. False if it is the last of its window, which then has to close. */
export function leaveGroup(server: TmuxServer, session: TmuxSession): boolean {
  const { core } = server;
  const window = windowOf(server, session);
  const data = tmuxData(window);
  const own = namedViewOf(window, session.id);
  const view = own ?? namedViewOf(window, data.views?.[0]?.id);
  if (!view) return false;
  for (const { sessionId, attached, control } of server.clients) {
    if (sessionId === session.id && attached) core.clients.dismiss(attached, 'exited');
    if (sessionId === session.id) control?.exit();
    else if (sessionId === view.id && control) control.sessionId = window.id;
  }
  data.views = data.views?.filter((other) => other !== view);
  if (!own) {
    // The window itself is the session that ends, so the next one takes its place.
    const { name, ref, selectedId, previousId, createdAt } = view;
    Object.assign(window, { name, ref, selectedId, previousId, createdAt });
    data.options = view.tmux?.options;
  }
  core.settle();
  return true;
}

/** `destroy-unattached`, for the sessions whose end costs no program. */
export function endUnattachedViews(server: TmuxServer): void {
  const { state, hooks } = server.core;
  const wereAttached = new Set<string>();
  hooks.on('edited', () => {
    for (const { tmux: data } of state.windows) {
      if (!data?.views) continue;
      data.views = data.views.filter(({ id, tmux }) => {
        if (server.clients.some(({ sessionId }) => sessionId === id)) return wereAttached.add(id);
        return !wereAttached.delete(id) || (tmux?.options?.[DESTROY] ?? tmuxOption(state, DESTROY)) === 'off';
      });
    }
  });
}

const DESTROY = 'destroy-unattached';
