import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test('buffers are set from words, files and stdin, listed, printed and deleted', async (t) => {
  const box = sandbox(t);
  await box.start();
  expect(await box.ok('buffer', 'list')).toBe('No buffers\n');
  expect(await box.run('buffer', 'get')).toMatchObject({ code: 1, stderr: expect.stringContaining('no buffers') });

  expect(await box.ok('buffer', 'set', 'two', 'words')).toBe('OK buffer0\n');
  await box.ok('buffer', 'set', '--name', 'notes', '--file', box.write('notes.txt', 'é\r\n'));
  await box.exec('programa', ['buffer', 'set', '--append', '--file', '-'], { input: '\x1b[1mmore' });
  expect(await box.ok('buffer', 'get')).toBe('é\r\n\x1b[1mmore');
  expect(await box.ok('buffer', 'list')).toBe('* notes  12 bytes  é   [1mmore\n  buffer0  9 bytes  two words\n');

  expect(await box.ok('buffer', 'delete')).toBe('OK notes\n');
  expect((await box.run('buffer', 'get', '--name', 'notes')).stderr).toContain('no buffer notes');
  expect((await box.run('buffer', 'set', '--file', 'absent.txt')).stderr).toMatch(/^Error: .*absent\.txt.*\n$/);
  expect((await box.run('buffer', 'set')).stderr).toContain('requires either text or --file');
});

test('a paste has CR for each line ending, and brackets only if the program asked', async (t) => {
  const box = sandbox(t);
  await box.start();
  const received = async (setUp: string, length: number, paste: (surface_id: string) => Promise<unknown>) => {
    const script = `${setUp}; stty raw -echo; echo reading; head -c ${length} | cat -vT; echo .; sleep 100`;
    const { surface_id } = await box.call('surface.create', { argv: ['sh', '-c', `echo; ${script}`] });
    await box.waitForText({ surface_id }, /reading$/);
    await paste(surface_id);
    return (await box.waitForText({ surface_id }, /\.$/)).split('\n').at(-1)?.trim();
  };
  const byCommand = (id: string) => box.ok('buffer', 'paste', '--surface', id);
  const asks = String.raw`printf '\033[?2004h'`;
  await box.call('buffer.set', { text: 'a\nb\r\nc' });
  expect(await received('true', 5, byCommand)).toBe('a^Mb^Mc.');
  expect(await received(asks, 17, byCommand)).toBe('^[[200~a^Mb^Mc^[[201~.');
  const plain = (surface_id: string) =>
    box.call('buffer.paste', { surface_id, bracketed: false, separator: '$&', delete: true });
  expect(await received(asks, 7, plain)).toBe('a$&b$&c.');
  expect((await box.call('buffer.list', {})).buffers).toEqual([]);
});

test('a buffer takes a file that is longer than a request, and none that it would change', async (t) => {
  const box = sandbox(t);
  await box.start();
  await box.ok('buffer', 'set', '--file', box.write('long', 'é'.repeat(5_000_000)));
  const latin = box.write('latin', Buffer.from('café', 'latin1'));
  expect((await box.run('buffer', 'set', '--file', latin)).stderr).toContain('not UTF-8');
  expect((await box.run('tmux', 'load-buffer', latin)).stderr).toContain('not UTF-8');
  expect((await box.call('buffer.list')).buffers).toMatchObject([{ bytes: 10_000_000 }]);
});
