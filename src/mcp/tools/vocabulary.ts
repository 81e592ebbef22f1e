export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a all am an and any are as at be been by can do does for from has have how i if in into is it its me my of on one or s
  so some that the their them there this to want was what when where which with you your`.split(/\s+/),
);

/** Words that mean the same to someone who looks for a tool. A word may be in several rows. */
export const SYNONYMS: readonly string[] = [
  'close kill stop end quit terminate destroy',
  'remove delete clear clean forget erase wipe reset',
  'create new open add make start spawn launch',
  'list show enumerate see',
  'read output contents screen capture',
  'history scrollback',
  'send type write input press',
  'run execute exec command',
  'search find grep',
  'wait until await',
  'rename name title label',
  'resize grow shrink wider narrower taller bigger smaller',
  'zoom maximize maximise fullscreen',
  'equalize even equal same balance',
  'swap trade exchange',
  'focus select switch jump go activate',
  'respawn restart rerun',
  'revert undo rollback restore recover',
  'interrupt cancel abort stop',
  'surface tab terminal shell',
  'window session',
  'process program pid',
  'agent helper subagent',
  'notification notify alert tell',
  'color colour',
  'storage disk space cache',
  'pr pull',
  'review diff',
  'health alive dead crashed exit',
  'identify whoami who',
  'capabilities version release',
];
