import assert from 'node:assert/strict';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProgramaError } from '../../../src/protocol/errors.ts';
import { methods } from '../../../src/protocol/methods/index.ts';
import { defaultSettings } from '../../../src/protocol/settings.ts';
import { handlers } from '../../../src/server/handlers.ts';
import { Finder } from '../../../src/server/model/find.ts';
import { Focus } from '../../../src/server/model/focus.ts';
import { allSpots, emptyState } from '../../../src/server/model/state.ts';
import { parseParams } from '../../../src/server/socket/request.ts';
import { checkInvariants } from './invariants.ts';

const pick = (items, n) => items[n % items.length];
const side = (n) => pick(['left', 'right', 'up', 'down'], n);
const surface = (spot) => ({ surface_id: spot.surface.id });
const workspace = (spot) => ({ workspace_id: spot.workspace.id });

/** The params of each method, from two surfaces and a number. */
const OPERATIONS = {
  'window.create': () => ({ cols: 80, rows: 24 }),
  'window.focus': (a) => ({ window_id: a.window.id }),
  'workspace.create': surface,
  'workspace.select': workspace,
  'workspace.last': surface,
  'workspace.close': workspace,
  'workspace.reorder': (a, b) => ({ ...workspace(a), after_workspace_id: b.workspace.id }),
  'workspace.move_to_window': (a, b) => ({ ...workspace(a), window_id: b.window.id }),
  'workspace.nest': (a, b) => ({ ...workspace(a), parent_workspace_id: b.workspace.id }),
  'workspace.unnest': workspace,
  'workspace.action': (a, _, n) => ({ ...surface(a), action: pick(['pin', 'unpin', 'move_top', 'close_below'], n) }),
  'surface.create': surface,
  'surface.split': (a, _, n) => ({ ...surface(a), direction: side(n) }),
  'surface.focus': surface,
  'surface.close': (a) => ({ ...surface(a), cascade: true }),
  'surface.move': (a, b) => ({ ...surface(a), before_surface_id: b.surface.id }),
  'surface.drag_to_split': (a, _, n) => ({ ...surface(a), direction: side(n) }),
  'tab.action': (a, _, n) => ({ ...surface(a), action: pick(['pin', 'unpin', 'new_terminal_right', 'close_left'], n) }),
  'pane.create': (a, _, n) => ({ ...surface(a), direction: side(n), size: '30%' }),
  'pane.last': surface,
  'pane.zoom': surface,
  'pane.resize': (a, _, n) => ({ ...surface(a), direction: side(n), amount: 7 }),
  'pane.swap': (a, b) => ({ pane_id: a.pane.id, target_pane_id: b.pane.id }),
  'pane.break': surface,
  'pane.join': (a, b) => ({ ...surface(a), target_pane_id: b.pane.id }),
};

/** The real handlers and model, with no programs behind them. */
function modelOnly() {
  const state = emptyState();
  const find = new Finder(state);
  const terminals = { start() {}, directoryOf: () => '/' };
  const server = {
    state,
    find,
    terminals,
    settings: { values: defaultSettings() },
    clients: { bringTo() {}, all: () => [] },
  };
  const call = (method, params) =>
    handlers[method.name]({ server, state, find, focus: new Focus(state) }, parseParams(method, params));
  return { state, call, focused: () => find.currentWindow && find.surface({}) };
}

test('random operations keep the model sound, lose no tab, and leave focus alone; a refused one changes nothing', () => {
  const named = (name) => methods.find((method) => method.name === name);
  const succeeded = new Set();
  const step = fc.tuple(fc.constantFrom(...Object.keys(OPERATIONS)), fc.nat(), fc.nat(), fc.nat());
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 80 }), (steps) => {
    const { state, call, focused } = modelOnly();
    for (const [name, a, b, n] of steps) {
      if (state.windows.length === 0) call(named('window.create'), {});
      const method = named(name);
      const spots = allSpots(state);
      const before = { state: JSON.stringify(state), focus: focused() };
      try {
        call(method, OPERATIONS[name](pick(spots, a), pick(spots, b), n));
        succeeded.add(name);
      } catch (error) {
        if (!(error instanceof ProgramaError)) throw error;
        assert.equal(JSON.stringify(state), before.state);
      }
      checkInvariants(state);
      const now = (spot) => allSpots(state).find((other) => other.surface === spot.surface);
      if (method.effect !== 'destructive') assert(spots.every(now), `${name} lost a tab`);
      const stayed = ['window', 'pane'].every((level) => now(before.focus)?.[level] === before.focus[level]);
      if (method.effect !== 'focus' && stayed)
        assert(focused().surface === before.focus.surface, `${name} moved focus`);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect([...succeeded].sort()).toEqual(Object.keys(OPERATIONS).sort());
});
