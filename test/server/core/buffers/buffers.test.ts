import { expect, test } from 'vitest';
import { PasteBuffers } from '../../../../src/server/core/buffers/buffers.ts';

const megabytes = (count: number) => 'x'.repeat(count * 1024 * 1024);
const namesIn = (buffers: PasteBuffers) => buffers.all().map(({ name }) => name);

test('the 50 newest automatic buffers are kept, and every named one', () => {
  const buffers = new PasteBuffers();
  buffers.set('mine', 'buffer3');
  for (let index = 0; index < 60; index++) buffers.set(`text ${index}`);
  expect(namesIn(buffers)).toHaveLength(51);
  expect(buffers.get()).toMatchObject({ name: 'buffer60', text: 'text 59' });
  expect(namesIn(buffers).slice(-2)).toEqual(['buffer11', 'buffer3']);
  expect(buffers.get('buffer3').text).toBe('mine');
});

test('past the size limits, automatic buffers make room and a refusal loses nothing', () => {
  const buffers = new PasteBuffers();
  const large = megabytes(32);
  buffers.set(large);
  for (const name of ['a', 'b', 'c', 'd']) buffers.set(large, name);
  expect(namesIn(buffers)).toEqual(['d', 'c', 'b', 'a']);
  expect(() => buffers.set('x')).toThrow('the named paste buffers are full');
  expect(() => buffers.append('x', 'a')).toThrow('at most 32 MiB');
  expect(namesIn(buffers)).toEqual(['d', 'c', 'b', 'a']);
  buffers.set('small', 'a');
  expect(buffers.set('x').bytes).toBe(1);
});
