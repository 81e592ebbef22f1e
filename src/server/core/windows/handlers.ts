import { pageOf } from '../../../protocol/paging.ts';
import { windowName } from '../../model/create.ts';
import { removeWindow } from '../../model/remove.ts';
import { surfacesOf } from '../../model/state.ts';
import { describeWindow } from '../results/describe.ts';
import { allIds, windowIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { previewEnding } from '../surfaces/ending.ts';
import { openWindow } from '../surfaces/open.ts';

export const windowHandlers = {
  'window.list': ({ core, state }, params) => {
    const { items, nextOffset } = pageOf(state.windows, params);
    return { windows: items.map((window) => describeWindow(core, window)), nextOffset };
  },

  'window.current': ({ find }, target) => windowIds(find.window(target)),

  'window.create': ({ core }, params) => {
    const { spot, warning } = openWindow(core, params);
    if (core.clients.all().length === 0) core.clients.awaitingId = spot.window.id;
    return { ...allIds(spot), name: spot.window.name, warning };
  },

  'window.rename': ({ state, find }, params) => {
    const window = find.window(params);
    window.name = windowName(state, params.name, window);
    return { ...windowIds(window), name: window.name };
  },

  'window.focus': ({ core, find, focus }, target) => {
    const window = find.window(target);
    focus.window(window);
    core.clients.bringTo(window);
    return windowIds(window);
  },

  'window.detach': ({ core, find }, params) => {
    const window = find.window(params);
    const leaving = core.clients.of(window).slice(0, params.all ? undefined : 1);
    for (const client of leaving) core.clients.dismiss(client, 'detached');
    return { ...windowIds(window), detached: leaving.length };
  },

  'window.close': ({ core, state, find }, params) => {
    const window = find.window(params);
    if (params.dry_run) return previewEnding(core, window.workspaces.flatMap(surfacesOf), windowIds(window));
    removeWindow(state, window);
    return windowIds(window);
  },
} satisfies Handlers;
