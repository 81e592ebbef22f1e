import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { beside, placeOf, withRows } from './chrome-support.ts';

const LONG = `# Plan\n\n${Array.from({ length: 90 }, (_, index) => `- step-${index}.`).join('\n')}`;

async function reading(t, text) {
  const { box, host } = await withRows(t, ['api']);
  const path = box.write('plan.md', text);
  const { surface_id } = await box.call('markdown.open', { path });
  await box.call('surface.focus', { surface_id });
  await host.waitForText('q close');
  return { box, host, path };
}

test('keys and the wheel scroll it, for one client only, and q closes it', async (t) => {
  const { box, host } = await reading(t, LONG);
  const other = await box.open([]);
  await other.waitForText('step-0.');
  host.press('G');
  await host.waitForText(/step-89\..*100%/s);
  host.type('/');
  host.type('step-40\r');
  host.mouse('press', await placeOf(host, 'step-40.'), 'wheelUp');
  host.press('g');
  host.mouse('press', await placeOf(host, 'step-0.'), 'wheelDown');
  await host.waitFor('the heading to go', (screen) => !screen.includes('Plan') && screen.includes('step-1.'));
  expect(other.screen).toContain('Plan');
  host.press('C-b', '[');
  await host.waitForText('This pane is not a terminal');
  host.press('q');
  await host.waitForNoText('plan.md');
});

test('keys typed as it is first shown are not lost', async (t) => {
  const { box, host } = await withRows(t, ['api']);
  const { surface_id } = await box.call('surface.current', {});
  await box.call('markdown.open', { path: box.write('plan.md', LONG) });
  await box.call('surface.focus', { surface_id });
  await host.waitForText('step-0.');
  host.press('C-b', 'z');
  await host.waitForNoText('step-0.');
  // This client has never drawn a markdown pane.
  const fresh = await box.open([]);
  await fresh.waitForText('api');
  fresh.type('\x02oG');
  await fresh.waitForText(/step-89\..*100%/s);
});

test('it follows its file, rewraps, and copies a selection', async (t) => {
  const { box, host, path } = await reading(t, '');
  await host.waitForText('Nothing here yet');
  box.write('plan.md', `first ${'word '.repeat(11)}last [site](https://example.com/a)`);
  await host.waitForText(/first.*\n.*last/);
  host.press('C-b', 'z');
  await host.waitForText(/first.*last site/);
  host.drag(host.find('first'), beside(host.find('first'), 9));
  await host.waitForText('Copied 10 characters');
  rmSync(path);
  await host.waitForText(/first.*no such file/s);
  host.resize(3, 2);
  host.resize(80, 24);
  await host.waitFor('the narrow screen', () => /first/.test(host.screen) && host.rows[23].includes('api'));
});
