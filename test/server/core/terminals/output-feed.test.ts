import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support.ts';

const api = sharedServer();

const BLOCKS = 100;
const BLOCK_BYTES = 4096;
/** What the kernel holds for a PTY, and one read of it, with room to spare. */
const MOST_BLOCKS_AHEAD = 40;

test('a program that outruns the parser is held back by its PTY, and loses nothing', async (t) => {
  // Each repeat fills most of the screen, below the number of the block.
  const costly = '\x1b[2Hx\x1b[9000b'.repeat(25);
  const block = (number: number) => `${costly}\x1b[Hblock ${number} `.padStart(BLOCK_BYTES, '\r');
  api.box.write('costly', Array.from({ length: BLOCKS }, (_, index) => block(index + 1)).join(''));
  const made = await api.script(t, 'cat costly; : >written; cat', { cwd: api.box.home });

  await expect.poll(() => existsSync(join(api.box.home, 'written')), { interval: 2, timeout: 30_000 }).toBe(true);
  const { text } = await api.call('surface.read_text', { surface_id: made.surface_id });
  expect(Number(/^block (\d+)/.exec(text)?.[1])).toBeGreaterThanOrEqual(BLOCKS - MOST_BLOCKS_AHEAD);
  await api.box.waitForText(made, `block ${BLOCKS}\n`);
});
