import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { POSITION } from './copy-support.ts';

test('prefix / searches every pane as one types, and jumps to the line, even in another session', async (t) => {
  const box = sandbox(t);
  const host = await box.open([], { cols: 100, rows: 30 });
  const script = `seq -f 'early-%.0f' 100; printf '%0150d the Needle here\\n' 0; seq 300; echo done; cat`;
  const { surface_id, workspace_id } = await box.call('window.create', { name: 'far', argv: ['sh', '-c', script] });
  await box.call('workspace.rename', { workspace_id, title: 'builds' });
  await box.call('surface.action', { surface_id, action: 'rename', title: 'logs' });
  await box.call('surface.wait', { surface_id, pattern: 'done' });

  host.press('C-b', '/');
  await host.waitForText('Type to search');
  host.type('needlex');
  await host.waitForText('No matches');
  host.type('\x7f');
  await host.waitFor('the hit', (screen) => /far:\d builds . logs +…0+ the Needle here/.test(screen));
  host.type('\r');
  await host.waitFor('the line in history', (screen) => screen.includes('early-100') && POSITION.test(screen));
  expect((await box.call('system.identify')).focused.surface_id).toBe(surface_id);
});
