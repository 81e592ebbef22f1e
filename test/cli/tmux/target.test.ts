import { expect, test } from 'vitest';
import { Context } from '../../../src/cli/context.ts';
import { readGlobals } from '../../../src/cli/globals.ts';
import { findTarget } from '../../../src/cli/tmux/target.ts';
import { started } from '../support.ts';

test('targets name sessions, workspaces and panes as in tmux', async (t) => {
  const { box } = await started(t);
  // work:0 has surface 1 on the left, and 2 above 3. work:1 has 4, and 5 behind it. api:0 has 6.
  await box.call('surface.split', { direction: 'right' });
  const { surface_id } = await box.call('surface.split', { direction: 'down', surface_id: 'surface:2' });
  await box.call('workspace.create', { title: 'logs' });
  await box.call('surface.create', { workspace_id: 'workspace:2' });
  await box.call('window.create', { name: 'api', title: 'server' });
  await box.call('window.create', { name: 'apps', title: 'client' });
  await box.call('window.create', { name: 'log' });
  await box.call('workspace.rename', { workspace_id: 'workspace:1', title: 'editor' });

  const context = new Context(readGlobals(['--socket', box.socketPath, '--window', 'work']).globals);
  t.onTestFinished(async () => (await context.connect()).close());
  const outcome = (target: string) =>
    findTarget(context, target, 'pane').then(
      ({ surface }) => Number(surface.ref.split(':')[1]),
      (error) => error.message,
    );
  const expected = {
    '': 1,
    work: 1,
    api: 6,
    'api:': 6,
    '=api:': 6,
    'w*:1': 4,
    'work:logs': 4,
    'work:0.2': 3,
    ':1': 4,
    '.1': 2,
    1: 2,
    lo: 4,
    log: 8,
    'logs.0': 4,
    'api.0': 6,
    ':+': 4,
    ':-': 4,
    ':+2': 1,
    ':$': 4,
    ':^': 1,
    '+': 2,
    '-': 3,
    '{left}': 1,
    '{top-right}': 2,
    '{bottom-right}': 3,
    $2: 6,
    '@2': 4,
    '%5': 5,
    '$1:@2.%5': 5,
    'tab:5': 5,
    'pane:3': 3,
    'workspace:2': 4,
    'window:2': 6,
    [surface_id.toLowerCase()]: 3,
    nope: "can't find pane: nope",
    'ap:': "can't find session: ap",
    '=wor:': "can't find session: wor",
    'work:7': "can't find window: 7",
    'work:0.3': "can't find pane: 3",
    'api:@1': "can't find window: @1",
    '%99': "can't find pane: %99",
    $9: "can't find session: $9",
    'surface:99': "can't find pane: surface:99",
    '{last}': 'unsupported target: {last}',
  };
  const actual = await Promise.all(Object.keys(expected).map(async (target) => [target, await outcome(target)]));
  expect(Object.fromEntries(actual)).toEqual(expected);
});
