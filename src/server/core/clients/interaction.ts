import { ProgramaError } from '../../../protocol/errors.ts';
import { addWindow, newWorkspace, windowName } from '../../model/create.ts';
import { insertWorkspace } from '../../model/insert.ts';
import { familyOf } from '../../model/nesting.ts';
import { removeSurface, removeWorkspace } from '../../model/remove.ts';
import { surfacesOf } from '../../model/state.ts';
import { runCopyCommand } from '../history/copy-mode.ts';
import { windowIds } from '../results/ids.ts';
import { checkedBindingName } from '../settings/keys.ts';
import { findTerminal, type Handlers } from '../socket/context.ts';
import { runningIn } from '../surfaces/ending.ts';
import { clientOf, findPerson, writingClientOf } from './handlers.ts';
import { clientSettings } from './view.ts';

const MAX_BINDINGS = 2000;

export const interactionHandlers = {
  'client.answer': (context, { id, text, error }) => {
    clientOf(context).requests.answer(id, { text, error });
    return {};
  },

  'client.copy_mode': (context, { command, argument, count, ...target }) => {
    const person = findPerson(context, context.find.window(target));
    return runCopyCommand(context.core, findTerminal(context, target).terminal, person, { command, argument, count });
  },

  'client.bind_keys': ({ core, state, find }, { bindings }) => {
    const changes = Object.entries(bindings).map(([name, binding]) => [checkedName(name), binding]);
    const all = { ...state.tmuxBindings, ...Object.fromEntries(changes) };
    if (Object.keys(all).length > MAX_BINDINGS)
      throw new ProgramaError('limit_reached', `at most ${MAX_BINDINGS} keys can be bound`);
    if (changes.length > 0) state.tmuxBindings = all;
    const settings = clientSettings(core, find.currentWindow);
    return {
      prefix: settings['shortcuts.prefix'],
      actionKeys: settings['shortcuts.bindings'],
      bindings: settings['shortcuts.tmuxBindings'],
    };
  },

  'client.move_to_new_window': (context, params) => {
    const { core, state, find } = context;
    const client = writingClientOf(context);
    const from = find.surface(params);
    const { window, surface } = from;
    const isWhole = !params.surface_id || surfacesOf(from.workspace).length === 1;
    const family = isWhole ? familyOf(from) : [];
    const [head, ...nested] = params.surface_id ? family.slice(0, 1) : family;
    if (head && window.workspaces.length === 1 + nested.length) {
      throw new ProgramaError('invalid_state', 'it already has a window to itself');
    }
    // Children first, so that none is left without its parent on the way.
    for (const workspace of nested.toReversed()) removeWorkspace(state, { window, workspace });
    if (head) removeWorkspace(state, from);
    else removeSurface(state, from);
    const workspace = head ?? newWorkspace(state, surface);
    workspace.parentId = null;
    const created = addWindow(state, windowName(state, undefined), { cols: window.cols, rows: window.rows }, workspace);
    for (const child of nested) insertWorkspace(created, child, 'end');
    core.clients.show(client, created);
    return { ...windowIds(created), name: created.name };
  },

  'client.hold_sizes': (context, { held }) => {
    writingClientOf(context).isDragging = held;
    return {};
  },

  'client.running': async ({ core, find }, { surface_ids, workspace_ids }) => {
    const surfaces = [
      ...surface_ids.map((surface_id) => find.surface({ surface_id }).surface),
      ...workspace_ids.flatMap((workspace_id) => surfacesOf(find.workspace({ workspace_id }).workspace)),
    ];
    const names = await Promise.all(surfaces.map((surface) => runningIn(core, surface)));
    const unsentComments = surfaces.flatMap((surface) => (surface.type === 'review' ? surface.comments : [])).length;
    return { programs: [...new Set(names.flat())], unsentComments };
  },
} satisfies Handlers;

function checkedName(name: string): string {
  try {
    return checkedBindingName(name);
  } catch (error) {
    throw new ProgramaError('invalid_params', (error as Error).message);
  }
}
