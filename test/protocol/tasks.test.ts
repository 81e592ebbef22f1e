import { expect, test } from 'vitest';
import { freeBranch, numbered, slugOf } from '../../src/protocol/tasks.ts';

test.for([
  ['Fix the flaky login test', 'fix-flaky-login-test'],
  ['\n# 1. Speed up search. It takes ages', '1-speed-up-search'],
  ["Don't crash in src/a.lock..b\nMore", 'dont-crash-src-lock-b'],
  ['Ändere die Größe', 'ändere-die-größe'],
  ['Do it', 'do'],
  ['x'.repeat(100), 'x'.repeat(40)],
  ['🎉 --', 'task'],
])('%j is named %s', ([prompt, name]) => expect(slugOf(prompt)).toBe(name));

test('a name is passed over if it, or a branch below it, exists', () => {
  expect(freeBranch(numbered('fix'), ['fix/a', 'fix-2', 'fix-30'])).toBe('fix-3');
});
