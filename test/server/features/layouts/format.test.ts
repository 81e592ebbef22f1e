import { expect, test } from 'vitest';
import { parseLayout } from '../../../../src/server/features/layouts/format.ts';

const pane = (...surfaces: object[]) => ({ pane: { surfaces } });
const withTab = (fields: string) => `{"layout": {"pane": {"surfaces": [\n{\n${fields}}]}}}`;

test('defaults are filled in, and browsers give way to their neighbours', () => {
  const browser = { type: 'browser', url: 'https://example.com' };
  const inner = { direction: 'vertical', children: [pane(browser), pane(browser, { env: { PORT: 3000 }, cwd: null })] };
  const saved = parseLayout(JSON.stringify({ layout: { direction: 'horizontal', children: [pane({}), inner] } }));
  expect(saved.layout).toEqual({
    direction: 'horizontal',
    split: 0.5,
    children: [pane({ type: 'terminal' }), pane({ type: 'terminal', env: { PORT: '3000' } })],
  });
  expect(saved.warnings).toEqual([]);
});

test('a misspelt field is a warning', () => {
  expect(parseLayout(withTab('"comand": "make"')).warnings).toEqual(['line 3: unknown field "comand"']);
});

test.for([
  ['', 'line 1: the file is empty'],
  ['{\n"layout": {]}', 'line 2: '],
  ['{}', 'line 1: layout is required'],
  ['{\n"schemaVersion": 2, "layout": 1}', 'line 2: schemaVersion is 2, and this release reads 1'],
  ['{"layout":\n{"pane": {}, "direction": "vertical"}}', 'line 2: a node must have either "pane" or "direction"'],
  ['{"layout": {"direction":\n"up", "children": [{}, {}]}}', 'line 2: direction must be one of horizontal, vertical'],
  ['{"layout": {"direction": "vertical", "children":\n[{}]}}', 'line 2: children must hold two nodes'],
  ['{"layout": {"direction": "vertical",\n"split": 60, "children": [{}, {}]}}', 'line 2: split must be less than 1'],
  ['{"layout": {"pane": {"surfaces": []}}}', 'line 1: surfaces must not be empty'],
  [withTab('"type": "browser"'), 'line 1: the layout holds no terminal'],
  [withTab('"command": ["make"]'), 'line 3: command must be text'],
  [withTab('"command": "a\\u001b[201~"'), 'line 3: command must not hold control characters'],
  [withTab('"env": {"A=B": "c"}'), 'line 3: env.A=B is not a variable name'],
  [withTab('"cwd": "a",\n"cwd": "b"'), 'line 4: "cwd" is given twice'],
])('%j is refused', ([text, message]) => {
  expect(() => parseLayout(text)).toThrow(message);
});
