import { expect, test } from 'vitest';
import { checkSocketPath, chooseSocket } from '../../src/protocol/paths.ts';

const folder = `programa-${process.getuid()}`;

test.for([
  [{ PROGRAMA_SOCKET_PATH: '/a', PROGRAMA_SOCKET: '/b' }, '/a'],
  [{ PROGRAMA_SOCKET_PATH: '', PROGRAMA_SOCKET: '/b' }, '/b'],
  [{ TMPDIR: '/a', XDG_RUNTIME_DIR: '/b' }, `/tmp/${folder}/default.sock`],
  [{ PROGRAMA_TMPDIR: '/a/' }, `/a/${folder}/default.sock`],
])('with %j the socket is %s', ([env, path]) => {
  expect(chooseSocket({}, env).path).toBe(path);
});

test('a path that the system would cut short is refused', () => {
  expect(() => checkSocketPath(`/${'é'.repeat(52)}`)).toThrow('over 103 bytes');
});
