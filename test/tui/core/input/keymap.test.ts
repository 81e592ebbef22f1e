import { expect, test } from 'vitest';
import { TMUX_EQUIVALENTS } from '../../../../src/protocol/tmux/keys.ts';
import { keyName } from '../../../../src/server/core/settings/keys.ts';
import { Keymap } from '../../../../src/tui/core/input/keymap.ts';
import { allActions } from '../../../../src/tui/features.ts';

const actions = allActions();

test('ids and default keys are unique, and keys are spelled as the keyboard reports them', () => {
  const keys = actions.flatMap((action) => action.keys);
  for (const list of [keys, actions.map(({ id }) => id)]) expect(list).toEqual([...new Set(list)]);
  expect(keys.map(keyName)).toEqual(keys);
});

test('a binding replaces the default: after the prefix, as a whole chord, or with nothing', () => {
  const bindings = { 'pane.splitRight': '|', 'pane.zoom': ['M-z'], 'tab.new': ['prefix', 'g', 't'], 'pane.next': null };
  const keymap = new Keymap(actions, 'C-a', bindings);
  const chords = Object.keys(bindings).map((id) => keymap.chordOf(id));
  expect(chords).toEqual([['C-a', '|'], ['M-z'], ['C-a', 'g', 't'], undefined]);
  expect([keymap.actionFor(['C-a', '%']), keymap.actionFor(['C-a', 'g'])]).toEqual([undefined, undefined]);
  expect(['C-a', 'M-z', 'C-b', 'z'].map((key) => keymap.begins(key))).toEqual([true, true, false, false]);
  expect(keymap.problems).toEqual([]);
});

test.for([
  [{ 'pane.zoom': ['prefix'] }, 'is the prefix', 'C-b z'],
  [{ 'pane.zoom': 'C-b' }, 'is the prefix', 'C-b z'],
  [{ 'tab.new': 'g', 'pane.zoom': ['prefix', 'g', 'z'] }, 'clashes with C-b g of tab.new', 'C-b z'],
  [{ 'pane.zoom': '%' }, 'takes C-b % from pane.splitRight', 'C-b %'],
])('%j is a problem', ([bindings, message, chord]) => {
  const keymap = new Keymap(actions, 'C-b', bindings);
  expect(keymap.problems).toEqual([{ actionId: 'pane.zoom', message: expect.stringContaining(message) }]);
  expect(keymap.chordOf('pane.zoom').join(' ')).toBe(chord);
});

test('two actions can trade keys', () => {
  expect(new Keymap(actions, 'C-b', { 'pane.splitRight': '"', 'pane.splitDown': '%' }).problems).toEqual([]);
});

test("tmux's commands stand for actions that exist, with the keys that those have", () => {
  const keysOf = (wanted) => actions.find(({ id }) => id === wanted)?.keys;
  for (const [id, key] of TMUX_EQUIVALENTS) expect(keysOf(id), id).toEqual(key ? [key] : []);
});
