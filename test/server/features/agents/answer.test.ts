import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { which } from '../../../support/sandbox.ts';
import { base64, status } from '../../../support/stand-in.ts';
import { sharedServer } from '../../support.ts';
import { agentPane, asksToRun, claudeShows } from './support.ts';

const command =
  'env -0 | grep -z ^PROGRAMA_NOTIF >"$HOME/part-$PROGRAMA_SURFACE_ID"; mv "$HOME/part-$PROGRAMA_SURFACE_ID" "$HOME/$PROGRAMA_SURFACE_ID"';
const api = sharedServer({ shell: which('bash'), settings: { notifications: { command } } });

const listed = async ({ surface_id }) =>
  (await api.call('agent.list')).agents.find((each) => each.surface_id === surface_id);
const answer = (pane, question: string, ...words: string[]) =>
  api.box.run('answer', '--surface', pane.surface_id, '--question', question, ...words);

test('a script lists a question and answers it, once', async (t) => {
  const pane = await agentPane(api, t);
  await asksToRun(pane, 'npm test');
  const [asking] = JSON.parse(await api.box.ok('list-agents', '--json')).agents;
  expect(asking).toMatchObject({
    ...{ state: 'blocked', question: 'Bash: npm test', choices: ['Yes', "Yes, and don't ask again", 'No'] },
    ...{ waiting_ms: expect.any(Number), branch: null, last_reply: null },
  });
  expect((await answer(pane, asking.question_id, '4')).stderr).toContain('It has: 1. Yes; 2.');
  expect((await answer(pane, asking.question_id, 'maybe')).stderr).toContain('must be yes, no or a number');

  const params = { ...pane.target, question_id: asking.question_id, choice: 'no' } as const;
  const both = await Promise.allSettled([api.call('agent.answer', params), api.call('agent.answer', params)]);
  expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  await api.fails('stale', 'agent.answer', params);
  expect(pane.agent.dialogKeys).toEqual(['3']);
});

test('an answer is refused once the dialog has changed, or has come again', async (t) => {
  const pane = await agentPane(api, t);
  await asksToRun(pane, 'ls');
  const first = await listed(pane);
  // The hook still says `ls`.
  await pane.agent.show(claudeShows.permission('ls && rm -rf build'));
  await pane.print('');
  await api.fails('stale', 'agent.answer', { ...pane.target, question_id: first.question_id, choice: 'yes' });
  expect(await listed(pane)).toMatchObject({ question: 'ls && rm -rf build' });

  await pane.hook('working');
  await asksToRun(pane, 'ls');
  expect(await answer(pane, first.question_id, 'yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('stale'),
  });
  expect(pane.agent.dialogKeys).toEqual([]);
  expect(await answer(pane, (await listed(pane)).question_id, 'yes')).toMatchObject({ code: 0, stdout: 'Yes\n' });
  expect(pane.agent.dialogKeys).toEqual(['1']);
});

test('a dialog that someone has just pressed a key in takes no answer', async (t) => {
  const pane = await agentPane(api, t);
  await asksToRun(pane, 'ls');
  await pane.agent.set({ afterDialog: '' });
  const { question_id } = await listed(pane);
  await pane.key('enter');
  await api.fails('stale', 'agent.answer', { ...pane.target, question_id, choice: 1 });
  expect(await listed(pane)).toMatchObject({ question_id: null });
});

test('a command that is taller than the screen is offered only if a hook has all of it', async (t) => {
  const pane = await agentPane(api, t);
  const long = Array.from({ length: 200 }, (_, line) => `echo this is line ${line}`).join('\n');
  await asksToRun(pane, long);
  expect(await listed(pane)).toMatchObject({ question: `Bash: ${long}`, question_id: expect.any(String) });
  await pane.hook('blocked', { kind: 'permission', text: 'Bash: ls' });
  expect(await listed(pane)).toMatchObject({ question_id: null, choices: [] });
});

test('words in place of a choice refuse a permission, and are then sent', async (t) => {
  const pane = await agentPane(api, t);
  await asksToRun(pane, 'ls');
  const answering = answer(pane, (await listed(pane)).question_id, '--text', 'Use find');
  await expect.poll(() => pane.agent.dialogKeys).toEqual(['3']);
  await pane.hook('interrupt');
  await expect.poll(() => pane.agent.submitted).toEqual(['Use find']);
  await pane.agent.show(claudeShows.box('Will do'));
  expect(await answering).toMatchObject({ code: 0 });
});

test("the notification command gets names and the question as data, but never a program's own message", async (t) => {
  const told = async ({ surface_id }) => {
    const path = join(api.box.home, surface_id);
    await expect.poll(() => existsSync(path)).toBe(true);
    const pairs = readFileSync(path, 'utf8').split('\0');
    return Object.fromEntries(pairs.map((pair) => /_NOTIFICATION_(\w+)=(.*)/s.exec(pair)?.slice(1) ?? []));
  };
  const [pane, reporter] = [await agentPane(api, t), await agentPane(api, t, 'deploy')];
  await api.call('workspace.rename', { workspace_id: pane.workspace_id, title: "it's `id`" });
  await asksToRun(pane, 'echo "$(touch ran)"');
  expect(await told(pane)).toMatchObject({
    ...{ AGENT: 'Claude Code', WORKSPACE: "it's `id`" },
    // Its screen may be read before its hook has named the tool.
    QUESTION: expect.stringMatching(/^(Bash: )?echo "\$\(touch ran\)"$/),
    ...{ QUESTION_ID: (await listed(pane)).question_id, CHOICES: "Yes\nYes, and don't ask again\nNo" },
  });
  expect(existsSync(join(api.box.home, 'ran'))).toBe(false);

  await reporter.print(status(`state=blocked:app=deploy:msg=${base64('A secret')}`));
  expect(JSON.stringify([await told(reporter), await listed(reporter)])).not.toContain('secret');
});

test.for([
  ['its hook', 'Two\nlines \x1b[2J', 'Two\nlines  [2J\n'],
  ['its screen', undefined, 'On the screen\n'],
])('prompt-agent prints the reply from %s', async ([, text, printed], t) => {
  const pane = await agentPane(api, t);
  await pane.agent.show(claudeShows.box('An earlier reply'));
  await pane.hook('done', { text: 'An earlier reply' });
  const prompting = api.box.run('prompt-agent', '--surface', pane.surface_id, 'Go');
  await expect.poll(() => pane.agent.submitted).toEqual(['Go']);
  await pane.hook('turn_start');
  await pane.agent.show(claudeShows.box('On the screen'));
  await pane.print('');
  await pane.hook('done', { text });
  expect(await prompting).toMatchObject({ code: 0, stdout: printed });
  expect(await listed(pane)).toMatchObject({ last_reply: text ?? 'On the screen' });
});

test('a reply that is still being typed out when its turn ends is read whole', async (t) => {
  const pane = await agentPane(api, t);
  await pane.agent.show(claudeShows.box('An earlier reply'));
  await pane.hook('done');
  const prompting = api.box.run('prompt-agent', '--surface', pane.surface_id, 'Go');
  await expect.poll(() => pane.agent.submitted).toEqual(['Go']);
  await pane.hook('turn_start');
  const reply = 'This comes one word at a time, and so it takes a while';
  const screens = reply.split(' ').map((_, at, words) => claudeShows.box(words.slice(0, at + 1).join(' ')));
  await Promise.all([pane.agent.animate(screens), pane.hook('done')]);
  expect(await prompting).toMatchObject({ code: 0, stdout: `${reply}\n` });
});
