import { expect, test } from 'vitest';
import { sharedServer } from './support.ts';

const api = sharedServer();

test.for([
  ['buffer.list', 'buffers', 'buffer.set', (word) => ({ text: word })],
  ['notification.list', 'notifications', 'notification.create', (word) => ({ title: word })],
  ['workspace.list_status', 'entries', 'workspace.set_status', (key) => ({ key, value: 'v' })],
  ['workspace.list_meta_blocks', 'blocks', 'workspace.report_meta_block', (key) => ({ key, markdown: 'm' })],
  ['workspace.list_log', 'entries', 'workspace.log', (message) => ({ message })],
])('the pages of %s add up to the whole', async ([list, field, add, paramsFor]) => {
  const workspace_id = 'workspace:1';
  for (const word of ['a', 'b', 'c']) await api.call(add, { workspace_id, ...paramsFor(word) });
  const whole = await api.call(list, { workspace_id });
  const first = await api.call(list, { workspace_id, limit: 2 });
  const second = await api.call(list, { workspace_id, limit: 1, offset: first.nextOffset });
  expect([whole.nextOffset, first.nextOffset, second.nextOffset]).toEqual([undefined, 2, undefined]);
  // The log's first page is its newest lines.
  const pages = list === 'workspace.list_log' ? [second, first] : [first, second];
  expect(pages.flatMap((page) => page[field])).toEqual(whole[field]);
});

test.for([
  ['window', 'windows'],
  ['workspace', 'workspaces'],
  ['surface', 'surfaces'],
])('the pages of %s.list add up to the whole', async ([kind, field]) => {
  const target = kind === 'window' ? {} : { workspace_id: 'workspace:1' };
  await api.call(`${kind}.create`, target);
  const list = (page = {}) => api.call(`${kind}.list`, { ...target, ...page });
  const places = (...pages) => pages.flatMap((page) => page[field].map(({ ref, index }) => ({ ref, index })));
  const first = await list({ limit: 1 });
  const second = await list({ offset: first.nextOffset });
  expect([first.nextOffset, second.nextOffset]).toEqual([1, undefined]);
  expect(places(first, second)).toEqual(places(await list()));
});
