import { expect, test } from 'vitest';
import { featuresOf, featuresOfName } from '../../../../src/tui/core/host/features.ts';

test.for<[NodeJS.ProcessEnv, object]>([
  [{ TERM: 'xterm-ghostty' }, { colors: 'true', styledUnderlines: true, links: true }],
  [
    { TERM: 'xterm-256color', TERM_PROGRAM: 'Apple_Terminal' },
    { colors: 256, styledUnderlines: false },
  ],
  [
    { TERM: 'xterm-256color', COLORTERM: 'truecolor' },
    { colors: 'true', styledUnderlines: false },
  ],
  [{ TERM: 'linux' }, { colors: 16, links: false }],
  [{ TERM: 'vt220', COLORTERM: 'truecolor' }, { colors: 0 }],
  [
    { TERM: 'xterm-256color', NO_COLOR: '1' },
    { colors: 256, plainInterface: true },
  ],
  [{ LANG: 'de_DE.utf8' }, { unicode: true }],
  [{ LANG: 'en_US.UTF-8', LC_ALL: 'C' }, { unicode: false }],
])('the environment %j means %j', ([env, features]) => {
  expect(featuresOf(env)).toMatchObject(features);
});

test("a terminal's own name adds to what the environment says, and takes nothing away", () => {
  expect(featuresOfName('WezTerm 20240203')).toEqual({ colors: 'true', styledUnderlines: true });
  expect(featuresOfName('XTerm(390)')).toEqual({ colors: 'true' });
  expect(featuresOfName('unheard-of 1.0')).toEqual({});
});
