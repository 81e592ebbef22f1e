import { expect, test, vi } from 'vitest';
import { hasCode } from '../../src/protocol/errors.ts';

test('an error is matched by its code, even when another bundle made it', async () => {
  vi.resetModules();
  const { ProgramaError } = await import('../../src/protocol/errors.ts');
  const error = new ProgramaError('not_found', 'no such pane');
  expect(hasCode(error, 'not_found')).toBe(true);
  expect(hasCode(error, 'timeout')).toBe(false);
  expect(hasCode(Object.assign(new Error('not ours'), { code: 'not_found' }), 'not_found')).toBe(false);
  expect(hasCode(undefined, 'not_found')).toBe(false);
});
