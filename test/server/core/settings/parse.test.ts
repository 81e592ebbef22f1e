import { expect, test } from 'vitest';
import { decodeFile } from '../../../../src/base/files/text-file.ts';
import { defaultSettings } from '../../../../src/protocol/settings.ts';
import { parseSettings } from '../../../../src/server/core/settings/parse.ts';

const lastGood = { ...defaultSettings(), 'panes.max': 7, 'shortcuts.prefix': 'C-a' };
const parse = (content) => parseSettings(decodeFile(Buffer.from(content)).text, lastGood);
const PLAIN = '{\n"panes": {"max": 4}\n}\n';

test.for([
  ['a BOM and CRLF', `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le').swap16()],
  ['comments and trailing commas', '// mine\n{"panes": {/* few */ "max": 4,},} // end'],
  ['a replacement character', `// \ufffd\n${PLAIN}`],
  ['dotted keys and a schema', '{"$schema": "x", "panes.max": 4}'],
])('reads a file with %s', ([, content]) => {
  expect(parse(content)).toEqual({ values: { ...defaultSettings(), 'panes.max': 4 }, warnings: [], bindingLines: {} });
});

test('a file with nothing in it means the defaults', () => {
  for (const content of ['', '// later\n', '{}'])
    expect(parse(content)).toEqual({ values: defaultSettings(), warnings: [], bindingLines: {} });
});

test.for([
  ['"panes": {"max": "many"}', 'panes.max'],
  ['"panes": {"max": 0}', 'panes.max'],
  ['"panes": 5', 'panes.max'],
  ['"shortcuts": {"prefix": "no such key"}', 'shortcuts.prefix'],
])('%s is named with its line, and the last good value stays', ([property, key]) => {
  const { values, warnings } = parse(`{\r\n"app": {"mouse": false},\r\n${property}}`);
  expect(values).toMatchObject({ [key]: lastGood[key], 'app.mouse': false });
  expect(warnings).toEqual([expect.stringContaining(`line 3: ${key.split('.')[0]}`)]);
});

test('an unknown key is named with its line', () => {
  expect(parse('{"panes": {\n"maxx": 1}, "__proto__": {}}').warnings).toEqual([
    'line 2: unknown setting panes.maxx',
    'line 2: unknown setting __proto__',
  ]);
});

test('a file that does not parse changes nothing', () => {
  for (const content of ['\n{"panes": {"max": 4}', '\n[]', "\n{'panes': 1}"]) {
    expect(parse(content)).toEqual({ values: lastGood, warnings: [expect.stringMatching(/^line 2: /)] });
  }
});

test.for([
  ['{\n"panes.max":\u00a04}', 'line 2: a no-break space or invisible character (U+00A0)'],
  ['{\n\u200b"panes.max": 4}', 'line 2: a no-break space or invisible character (U+200B)'],
  ['{\n"panes.max": NaN}', 'line 2: NaN is not JSON'],
  ['{\n“panes.max”: 4}', 'line 2: a curly quote (U+201C)'],
  ['{\n"panes.max"：4}', 'line 2: ： (U+FF1A) is outside a string'],
])('what only looks like JSON is named: %j', ([content, cause]) => {
  expect(parse(content)).toEqual({ values: lastGood, warnings: [expect.stringContaining(cause)] });
});

test('bindings get one name for each key, and a bad one is named with its line and keeps its last value', () => {
  const bindings = [
    '"a": "ctrl+x"',
    '"b": ["^A", "prefix", "space"]',
    '"c": null',
    '"d": "Foo"',
    '"e": ["g"]',
    '"f": 3',
  ];
  const text = `{"shortcuts": {"prefix": "ctrl+a", "bindings": {\n${bindings.join(',\n')}}}}`;
  const parsed = parseSettings(text, { ...lastGood, 'shortcuts.bindings': { d: 'y', gone: 'z' } });
  expect(parsed.values['shortcuts.prefix']).toBe('C-a');
  expect(parsed.values['shortcuts.bindings']).toEqual({ a: 'C-x', b: ['C-a', 'prefix', 'Space'], c: null, d: 'y' });
  expect(parsed.bindingLines).toMatchObject({ a: 2, c: 4 });
  expect(parsed.warnings).toEqual([
    expect.stringMatching(/^line 5: shortcuts.bindings.d: "Foo" is not a key/),
    expect.stringMatching(/^line 6: .*Write \["prefix","g"\]/),
    expect.stringMatching(/^line 7: .*expected a key/),
  ]);
});

test('a setting given twice is named with both lines', () => {
  const { values, warnings } = parse('{"panes": {"max": 2},\n"panes.max": 3}');
  expect([values['panes.max'], warnings]).toEqual([3, [expect.stringMatching(/^line 2: panes.max .* line 1/)]]);
});

test('a bad tmux binding is named with its line, and keeps its last good command', () => {
  const lastGood = { ...defaultSettings(), 'shortcuts.tmuxBindings': { 'prefix g': 'last-pane' } };
  const text = '{"shortcuts.tmuxBindings": {\n"root ^h": "new-window",\n"prefix g": 5,\n"g": "x",\n"root Foo": "x"}}';
  const { values, warnings } = parseSettings(text, lastGood);
  expect(values['shortcuts.tmuxBindings']).toEqual({ 'root C-h': 'new-window', 'prefix g': 'last-pane' });
  expect(warnings.join('\n')).toMatch(
    /^line 3: .*a tmux command.*\nline 4: .*a table and a key.*\nline 5: .*not a key/,
  );
});
