import { pageOf } from '../../protocol/paging.ts';
import { windowName } from '../model/create.ts';
import { removeWindow } from '../model/remove.ts';
import { surfacesOf } from '../model/state.ts';
import { describeWindow } from '../results/describe.ts';
import { allIds, windowIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';
import { openWindow } from '../surfaces/open.ts';

export const windowHandlers = {
  'window.list': ({ server, state }, params) => {
    const { items, nextOffset } = pageOf(state.windows, params);
    return { windows: items.map((window) => describeWindow(server, window)), nextOffset };
  },

  'window.current': ({ find }, target) => windowIds(find.window(target)),

  'window.create': ({ server }, params) => {
    const { spot, warning } = openWindow(server, params);
    if (server.clients.all().length === 0) server.clients.awaitingId = spot.window.id;
    return { ...allIds(spot), name: spot.window.name, warning };
  },

  'window.rename': ({ state, find }, params) => {
    const window = find.window(params);
    window.name = windowName(state, params.name, window);
    return { ...windowIds(window), name: window.name };
  },

  'window.focus': ({ server, find, focus }, target) => {
    const window = find.window(target);
    focus.window(window);
    server.clients.bringTo(window);
    return windowIds(window);
  },

  'window.detach': ({ server, find }, params) => {
    const window = find.window(params);
    const leaving = server.clients.of(window).slice(0, params.all ? undefined : 1);
    for (const client of leaving) server.clients.dismiss(client, 'detached');
    return { ...windowIds(window), detached: leaving.length };
  },

  'window.close': ({ server, state, find }, params) => {
    const window = find.window(params);
    if (params.dry_run) return previewEnding(server, window.workspaces.flatMap(surfacesOf), windowIds(window));
    removeWindow(state, window);
    return windowIds(window);
  },
} satisfies Handlers;
