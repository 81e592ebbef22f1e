import { expect, test } from 'vitest';
import { signedIn, standInClaude, standInCodex, withoutRealAgents } from '../server/features/usage/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { placeOf } from './chrome-support.ts';

test('the usage popover opens by key and by button, and reads anew each time', async (t) => {
  const box = withoutRealAgents(sandbox(t));
  const host = await box.open();
  host.press('C-b', 'U');
  await host.waitForText('No usage available');
  host.press('q');
  await host.waitForNoText('Provider Usage');

  standInClaude(box, 'until [ -e ~/go ]; do sleep 0.05; done');
  const five_hour = { used_percentage: 17, resets_at: String(Math.floor(Date.now() / 1000) + 3 * 86_400 + 9000) };
  box.write('.claude/tmp/rate-limits.json', JSON.stringify({ five_hour, updated_at: Date.now() }));
  host.click(await placeOf(host, '◔'));
  await host.waitForText('Loading usage…');
  box.write('go', '');
  await host.waitForText(/Current session +resets in 3d 2h +83% left/);
  await host.waitForNoText('loading');

  standInCodex(box, { ...signedIn({}), 'account/rateLimits/read': { error: { message: 'offline' } } });
  host.press('r');
  await host.waitForText('✗ codex: offline');
  expect(host.screen).toContain('83% left');

  host.press('q');
  await box.call('app.set_setting', { key: 'sidebarAppearance.showClaudeQuota', value: false });
  await host.waitForNoText('◔');
});
