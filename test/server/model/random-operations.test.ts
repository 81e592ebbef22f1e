import assert from 'node:assert/strict';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProgramaError } from '../../../src/protocol/errors.ts';
import { methods } from '../../../src/protocol/methods/index.ts';
import { defaultSettings } from '../../../src/protocol/settings.ts';
import { coreHandlers } from '../../../src/server/core/handlers.ts';
import { parseParams } from '../../../src/server/core/socket/request.ts';
import { statusHandlers } from '../../../src/server/features/status/handlers.ts';
import { Finder } from '../../../src/server/model/find.ts';
import { Focus } from '../../../src/server/model/focus.ts';
import { addWindows } from '../../../src/server/model/merge.ts';
import { departureOf, modelOf, withDeparted } from '../../../src/server/model/put-back.ts';
import { removeSurface } from '../../../src/server/model/remove.ts';
import { allSpots, allWorkspaces, emptyState } from '../../../src/server/model/state.ts';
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

const handlers = { ...coreHandlers, ...statusHandlers(undefined) };

/** The real handlers and model, with no programs behind them. */
function modelOnly() {
  const state = emptyState();
  const find = new Finder(state);
  const terminals = { start() {}, directoryOf: () => '/' };
  const core = {
    state,
    find,
    terminals,
    settings: { values: defaultSettings() },
    clients: { bringTo() {}, all: () => [] },
  };
  const call = (method, params) =>
    handlers[method.name]({ core, state, find, focus: new Focus(state) }, parseParams(method, params));
  return { state, call, focused: () => find.currentWindow && find.surface({}) };
}

const named = (name) => methods.find((method) => method.name === name);
const step = fc.tuple(fc.constantFrom(...Object.keys(OPERATIONS)), fc.nat(), fc.nat(), fc.nat());

function attempt({ state, call }, [name, a, b, n]) {
  if (state.windows.length === 0) call(named('window.create'), {});
  const spots = allSpots(state);
  try {
    call(named(name), OPERATIONS[name](pick(spots, a), pick(spots, b), n));
  } catch (error) {
    if (!(error instanceof ProgramaError)) throw error;
  }
}

function depart(state, n) {
  const spot = pick(allSpots(state), n);
  const departure = departureOf(state, spot);
  removeSurface(state, spot);
  return departure;
}

test('surfaces that leave in any order are put back where they were', () => {
  const shape = (state) => JSON.stringify(state.windows, (key, value) => (key === 'previousId' ? undefined : value));
  const property = fc.property(
    fc.array(step, { minLength: 30 }),
    fc.array(fc.nat(), { size: 'large' }),
    (steps, picks) => {
      const model = modelOnly();
      for (const each of steps) attempt(model, each);
      const before = shape(model.state);
      const departures = picks.slice(0, allSpots(model.state).length).map((n) => depart(model.state, n));
      expect(shape(withDeparted(model.state, departures))).toBe(before);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a model stays sound when surfaces are put back after other changes, and when it is added to itself', () => {
  const property = fc.property(fc.array(fc.tuple(step, fc.nat()), { minLength: 40, maxLength: 80 }), (steps) => {
    const model = modelOnly();
    const departures = [];
    for (const [each, n] of steps) {
      attempt(model, each);
      if (n % 7 === 0 && model.state.windows.length > 0) departures.push(depart(model.state, n));
    }
    const whole = withDeparted(model.state, departures);
    checkInvariants(whole);
    expect(allSpots(whole)).toHaveLength(allSpots(model.state).length + departures.length);
    addWindows(whole, structuredClone(whole));
    addWindows(
      whole,
      modelOf(
        whole,
        allWorkspaces(whole).filter((_, index) => index % 2 === 0),
      ),
    );
    checkInvariants(whole);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('random operations keep the model sound, lose no tab, and leave focus alone; a refused one changes nothing', () => {
  const succeeded = new Set();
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
