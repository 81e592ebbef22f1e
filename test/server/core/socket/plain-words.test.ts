import { expect, test } from 'vitest';
import { publicMethods } from '../../../../src/protocol/methods/index.ts';
import { checkedValue } from '../../../../src/server/core/settings/parse.ts';
import { parseParams } from '../../../../src/server/core/socket/request.ts';

function faultOf(name: string, params: object) {
  try {
    parseParams(
      publicMethods.find((method) => method.name === name),
      params,
    );
    return '';
  } catch (error) {
    return error.message;
  }
}

test.for([
  ['window.create', { cols: 5000 }, 'cols: must be at most 2000'],
  ['window.create', { cols: 1.5 }, 'cols: must be a whole number'],
  ['window.create', { argv: [] }, 'argv: must not be empty'],
  ['window.create', { title: 'x'.repeat(2000) }, 'title: must have at most 1024 characters'],
  ['window.create', { env: { 'A=': '' } }, 'env.A=: is not a variable name'],
  ['system.identify', { caller: { pane: 1 } }, 'caller: takes no "pane"'],
  ['surface.split', { direction: 'up', size: 'big' }, 'size: must be a number of cells, or a share like "30%"'],
  ['surface.create', { type: 'x' }, 'type: must be one of terminal, browser'],
])('%s %j', ([name, params, message]) => {
  expect(faultOf(name, params)).toBe(message);
});

test('settings are refused in the same words', () => {
  expect(() => checkedValue('panes.max', 999)).toThrow('must be at most 256');
});

test("no param is refused in the library's words", () => {
  const values = ['', ' \x1b', 'x'.repeat(20_000), -1, 0.5, 1e20, true, [], [null], { '': 1 }];
  for (const { name, params } of publicMethods) {
    for (const key of Object.keys(params.shape)) {
      for (const value of values) {
        expect(faultOf(name, { [key]: value })).not.toMatch(/Invalid|Too (big|small)|match pattern|Unrecognized/);
      }
    }
  }
});
