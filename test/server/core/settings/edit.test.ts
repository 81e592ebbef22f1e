import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { withSetting } from '../../../../src/server/core/settings/store.ts';
import { sharedServer } from '../../support.ts';

const api = sharedServer();
const FILE = '.config/programa/settings.json';
const path = () => join(api.box.home, FILE);
const mouseOff = { key: 'app.mouse', value: false };
beforeEach(() => rmSync(join(api.box.home, '.config'), { recursive: true, force: true }));

test.for([
  ['{ "app": {"mouse":true} } // mine', '{ "app": {"mouse":false} } // mine'],
  ['{"app.mouse": true}', '{"app.mouse": false}'],
  ['{"app": {"mouse": true}, "app": {"mouse": true}}', '{"app": {"mouse": true}, "app": {"mouse": false}}'],
  ['// later', '// later\n{\n  "app": {\n    "mouse": false\n  }\n}\n'],
  [
    '{\r\n\t"app": {\r\n\t\t"asciiOnly": true // old font\r\n\t}\r\n}',
    '{\r\n\t"app": {\r\n\t\t"mouse": false,\r\n\t\t"asciiOnly": true // old font\r\n\t}\r\n}',
  ],
])('changing a setting in %j leaves the rest', ([before, after]) => {
  expect(withSetting(before, 'app.mouse', false)).toBe(after);
});

const text = (value) => `// café\r\n{"app": {"mouse": ${value}}}\r\n`;
test.for([
  ['UTF-8 with a BOM', (value) => Buffer.from(`\ufeff${text(value)}`)],
  ['UTF-16', (value) => Buffer.from(`\ufeff${text(value)}`, 'utf16le')],
  ['big-endian UTF-16', (value) => Buffer.from(`\ufeff${text(value)}`, 'utf16le').swap16()],
])('a file in %s stays so', async ([, bytes]) => {
  api.box.write(FILE, bytes(true));
  await api.call('app.set_setting', mouseOff);
  expect(readFileSync(path())).toEqual(bytes(false));
});

test('a file in another encoding is named as such, and left alone', async () => {
  const bytes = Buffer.from(text(true), 'latin1');
  api.box.write(FILE, bytes);
  expect((await api.fails('invalid_state', 'app.set_setting', mouseOff)).message).toContain('line 1: not UTF-8');
  expect(readFileSync(path())).toEqual(bytes);
});

test('a link stays a link, and its file keeps its mode', async () => {
  const real = api.box.write('dotfiles/own.json', '{"app.mouse": true}');
  chmodSync(real, 0o640);
  mkdirSync(join(path(), '..'), { recursive: true });
  symlinkSync('../../dotfiles/own.json', path());
  await api.call('app.set_setting', mouseOff);
  expect(lstatSync(path()).isSymbolicLink()).toBe(true);
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['{"app.mouse": false}', 0o640]);
});

test('a missing file is made, and names a schema that exists', async () => {
  expect((await api.call('app.set_setting', mouseOff)).warnings).toEqual([]);
  const made = readFileSync((await api.call('app.settings_file')).path, 'utf8');
  expect(made).toContain('"mouse": false');
  expect(statSync(new URL(/file:[^"]+/.exec(made)[0])).isFile()).toBe(true);
});

test('a broken file, an unknown key and a bad value are refused, and the file is left alone', async () => {
  const broken = '{\n"app": }';
  api.box.write(FILE, broken);
  expect((await api.fails('invalid_state', 'app.set_setting', mouseOff)).message).toContain('line 2');
  await api.fails('invalid_params', 'app.set_setting', { key: 'app.mice', value: true });
  await api.fails('invalid_params', 'app.set_setting', { key: 'shortcuts.prefix', value: 'no such key' });
  expect(readFileSync(path(), 'utf8')).toBe(broken);
});
