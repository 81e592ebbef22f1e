import { expect, test } from 'vitest';
import { openerFor } from '../../../../src/tui/core/actions/open-link.ts';
import { notificationSequence } from '../../../../src/tui/features/notifications/host-sequence.ts';

test.each([
  ['kitty(0.39)', {}, '\x1b]99;i=programa:d=0;api\x1b\\\x1b]99;i=programa:p=body;done\x1b\\'],
  ['', { TERM: 'xterm-ghostty' }, '\x1b]777;notify;api;done\x1b\\'],
  ['', { TERM_PROGRAM: 'iTerm.app' }, '\x1b]9;api: done\x1b\\'],
  ['XTerm(390)', { TERM_PROGRAM: 'WezTerm' }, '\x07'],
  ['', { TERM: 'linux' }, '\x07'],
])('a terminal named "%s" with %o is notified in its own way', (name, env, sequence) => {
  expect(notificationSequence(name, env, 'api', 'done')).toBe(sequence);
});

test('the text can neither end the sequence nor add a field', () => {
  expect(notificationSequence('iTerm2', {}, '4;1\x07', '\x1b\\a\x9c\u202eb')).toBe('\x1b]9;4,1: \\ab\x1b\\');
});

test('a link opens in a browser only where the person sits', () => {
  expect(openerFor({ DISPLAY: ':0' }, 'linux')).toBe('xdg-open');
  expect(openerFor({}, 'darwin')).toBe('open');
  expect(openerFor({}, 'linux')).toBeUndefined();
  expect(openerFor({ SSH_TTY: '/dev/pts/1' }, 'darwin')).toBeUndefined();
});
