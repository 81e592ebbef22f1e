import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parseObject } from '../../../src/base/files/jsonc.ts';
import { hooksFileEditor } from '../../../src/setup/integrations/hooks-file.ts';
import { emptyReceipt } from '../../../src/setup/integrations/receipts.ts';
import { registrationsOf } from '../../cli/hooks/support.ts';

const codex = hooksFileEditor(registrationsOf('codex'));
const mine = { hooks: [{ type: 'command', command: 'say done' }] };

const gap = fc
  .array(fc.constantFrom(' ', '\t', '\n', '\r\n', '\n  ', '/* a, "b" ] */', '// c, } \n', '// d\r\n'), { maxLength: 3 })
  .map((parts) => parts.join(''));

/** A value's text with gaps and comments anywhere, and perhaps trailing commas. */
function written(value): fc.Arbitrary<string> {
  if (typeof value !== 'object') return fc.constant(JSON.stringify(value));
  const isList = Array.isArray(value);
  const items = Object.entries(value).map(([key, item]) =>
    fc.tuple(gap, written(item), gap).map(([a, text, b]) => `${a}${isList ? '' : `"${key}":`}${text}${b}`),
  );
  return fc.tuple(fc.tuple(...items), fc.boolean(), gap).map(([texts, comma, end]) => {
    const inside = texts.join(',') + (comma && texts.length ? ',' : '') + end;
    return isList ? `[${inside}]` : `{${inside}}`;
  });
}

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const list = fc.constantFrom([], [mine], [mine, { command: 'echo // no comment' }]);
const hooks = some({ Stop: list, stop: list, Other: list });
const settings = some({ model: fc.constant('x'), hooks, version: fc.constant(1) });
const file = fc.oneof(
  { weight: 9, arbitrary: fc.tuple(gap, settings.chain(written), gap).map((parts) => parts.join('')) },
  { weight: 1, arbitrary: fc.tuple(gap, fc.constantFrom('', '// last')).map((parts) => parts.join('')) },
);

test("any file gains our entries after the user's, changes once, and comes back byte for byte", () => {
  const holds = fc.property(file, fc.constantFrom('codex', 'cursor'), (text, agent) => {
    const [editor, receipt] = [hooksFileEditor(registrationsOf(agent), agent === 'cursor'), emptyReceipt()];
    const installed = editor.install(text, receipt);
    const wanted = { hooks: {}, ...parse(text), ...(agent === 'cursor' && { version: 1 }) };
    for (const { event, entry } of registrationsOf(agent))
      wanted.hooks[event] = [...(wanted.hooks[event] ?? []), entry];
    expect(() => parseObject(installed)).not.toThrow();
    expect(parse(installed)).toEqual(wanted);
    expect(editor.install(installed, receipt)).toBe(installed);
    expect(editor.uninstall(installed, receipt)).toBe(text);
  });
  fc.assert(holds, { seed: 7, numRuns: 300 });
});

test('ours come out of any layout, with no receipt, and every comment stays', () => {
  const { entry } = registrationsOf('codex').find(({ event }) => event === 'Stop');
  const shared = { hooks: [...entry.hooks, ...mine.hooks] };
  const lists = fc.shuffledSubarray([mine, entry, shared], { minLength: 3 });
  const holds = fc.property(
    lists.chain((Stop) => written({ hooks: { Stop } })),
    (text) => {
      const after = codex.uninstall(`// top\n${text}`, emptyReceipt());
      expect(() => parseObject(after)).not.toThrow();
      expect(parse(after)).toEqual({ hooks: { Stop: [mine, mine] } });
      expect(after).toMatch(/^\/\/ top\n/);
    },
  );
  fc.assert(holds, { seed: 7, numRuns: 200 });
});

test('new lines take the indentation and line ending of the file, and leave a comment beside its setting', () => {
  const installed = codex.install('{\r\n\t"model": "x" // why\r\n}\r\n', emptyReceipt());
  expect(installed).toMatch(
    /^{\r\n\t"model": "x", \/\/ why\r\n\t"hooks": {\r\n\t\t"UserPromptSubmit": \[\r\n\t\t\t{\r\n/,
  );
  expect(installed).not.toMatch(/[^\r]\n|\n\t* /);
});

test('what the user changed after the install survives the uninstall', () => {
  const receipt = emptyReceipt();
  const edited = parse(codex.install('', receipt));
  edited.hooks.Stop.push(mine);
  edited.model = 'x';
  const after = codex.uninstall(JSON.stringify(edited, null, 2), receipt);
  expect(after).toBe(JSON.stringify({ hooks: { Stop: [mine] }, model: 'x' }, null, 2));
});

test("an install replaces another release's commands, and keeps a changed timeout and a hand-written hook", () => {
  const current = parse(codex.install('', emptyReceipt()));
  current.hooks.Stop[0].hooks[0].timeout = 99;
  current.hooks.Stop.push({ hooks: [{ type: 'command', command: 'programa hook codex' }] });
  const old = structuredClone(current);
  old.hooks.Interrupt[0].hooks[0].command += ' # old';
  old.hooks.Retired = old.hooks.Interrupt;
  expect(parse(codex.install(JSON.stringify(old), emptyReceipt()))).toEqual(current);
});

test.for([
  ['{\n"hooks": []}', 'line 2: "hooks" is not an object'],
  ['{"hooks": {\n\n"Stop": null}}', 'line 3: "hooks.Stop" is not an array'],
  ['{\n"a": 1\n"b": 2}', 'line 3: comma expected'],
  ['[]', 'line 1: expected an object'],
])('%j is refused', ([text, message]) => {
  expect(() => codex.install(text, emptyReceipt())).toThrow(message);
});
