import { describe, expect, test } from 'vitest';
import { drawing } from '../../../agents/support/screens.ts';
import { PROMPT, which } from '../../../support/sandbox.ts';
import { base64, status } from '../../../support/stand-in.ts';
import { sharedServer } from '../../support.ts';
import { agentPane, shellPane } from './support.ts';

const api = sharedServer({ shell: which('bash') });

/** A program of no known name, which reports its own turns. Named `claude`, it must draw that agent's screens. */
async function promptable(t, path = 'my-agent') {
  const pane = await agentPane(api, t, path);
  await pane.agent.set({ onSubmit: status('state=working') + status('state=done') });
  await pane.print(status('state=idle'));
  const prompt = (text, more = {}) => api.call('agent.prompt', { ...pane.target, text, ...more });
  const refuses = (code, text, more = {}) => api.fails(code, 'agent.prompt', { ...pane.target, text, ...more });
  return { ...pane, prompt, refuses };
}

test('fifty prompts at once, some of several lines, are fifty submissions in order', async (t) => {
  const pane = await promptable(t);
  const texts = Array.from({ length: 50 }, (_, n) => (n % 3 ? `task ${n}` : `task ${n}\n\n  of three lines é`));
  const results = await Promise.all(texts.map((text) => pane.prompt(` ${text.replace('\n', '\r\n')}\n`)));
  await expect.poll(() => pane.agent.submitted).toEqual(texts);
  for (const result of results) expect(result).toMatchObject({ working_observed: true, final_state: 'idle' });
});

test('a program that is no agent gets a prompt only by force, and then there is nothing to wait for', async (t) => {
  const pane = await agentPane(api, t, 'unknown');
  const { data } = await api.fails('invalid_state', 'agent.prompt', { ...pane.target, text: 'never' });
  expect(data).toMatchObject({ reason: 'no_agent', sent: false });
  const forced = await api.box.ok(
    'prompt-agent',
    '--surface',
    pane.surface_id,
    '--force',
    '--working-grace',
    '0.1',
    'one',
  );
  expect(forced).toContain('no agent reports a state');
  await expect.poll(() => pane.agent.submitted).toEqual(['one']);
});

test('it waits for an earlier turn before it types, and for its own before it returns', async (t) => {
  const pane = await promptable(t);
  await pane.agent.set({ onSubmit: status('state=working') });
  expect((await pane.refuses('timeout', 'one', { timeout_ms: 2500 })).data).toEqual({ timeout_ms: 2500, sent: true });
  await expect.poll(() => pane.agent.submitted).toEqual(['one']);
  expect((await pane.refuses('timeout', 'never', { timeout_ms: 500 })).data).toMatchObject({
    reason: 'working',
    sent: false,
  });
  const second = api.box.ok('prompt-agent', '--surface', pane.surface_id, 'two');
  await pane.print(status('state=done'));
  await expect.poll(() => pane.agent.submitted).toEqual(['one', 'two']);
  await pane.print(status('state=done'));
  expect(await second).toBe('idle\n');
});

test.for([
  ['not_started', 'started no turn', () => {}],
  ['error', 'stopped with an error: No quota', (pane) => pane.hook('error', { text: 'No quota' })],
  ['interrupted', 'interrupted', (pane) => pane.hook('interrupt')],
  ['exited', 'has gone', (pane) => pane.agent.kill()],
])('a turn that does not end well fails: %s', async ([reason, words, end], t) => {
  const pane = await promptable(t);
  await pane.agent.set({ onSubmit: '' });
  const failure = pane.refuses('turn_failed', 'do it', reason === 'not_started' ? { working_grace_ms: 200 } : {});
  await expect.poll(() => pane.agent.submitted).toEqual(['do it']);
  if (reason !== 'not_started') await pane.hook('turn_start');
  await end(pane);
  expect(await failure).toMatchObject({ message: expect.stringContaining(words), data: { reason, sent: true } });
});

test("a session that is announced only as its first turn starts does not end that turn, and OSC 7501's words stay private", async (t) => {
  const pane = await promptable(t);
  await pane.agent.set({ onSubmit: status('state=working:app=my-agent') });
  const failure = pane.refuses('turn_failed', 'do it');
  await pane.reaches('working');
  await pane.hook('start');
  expect(await pane.surface()).toMatchObject({ agent_state: 'working' });
  await pane.print(status(`state=error:app=my-agent:msg=${base64('private')}`));
  expect(JSON.stringify([(await failure).message, (await failure).data])).not.toContain('private');
});

test('the spinner of a hook that tells of the start is no turn', async (t) => {
  const pane = await agentPane(api, t, 'claude');
  await pane.print(`${drawing('claude', 'ready')}\x1b[K`);
  await pane.reaches('idle');
  await pane.agent.set({ onSubmit: drawing('claude', 'working') });
  const failure = api.fails('turn_failed', 'agent.prompt', { ...pane.target, text: 'do it' });
  await pane.reaches('working');
  await pane.hook('start');
  await pane.print(drawing('claude', 'ready'));
  await pane.reaches('idle');
  await pane.hook('turn_start');
  await pane.hook('error', { text: 'No quota' });
  expect((await failure).message).toContain('No quota');
});

test.for([
  ['menu model', 'invalid_state', 'no_input_box'],
  ['exit', 'agent_awaiting_approval', 'approval'],
  ['question', 'invalid_state', 'question'],
  ['interrupted', 'input_busy', 'draft'],
])("on Claude Code's %s screen nothing is typed", async ([name, code, reason], t) => {
  const pane = await agentPane(api, t);
  await pane.agent.set({ inDialog: true });
  await pane.print(drawing('claude', 'ready'));
  await pane.reaches('idle');
  await pane.print(drawing('claude', name));
  const { data } = await api.fails(code, 'agent.prompt', { ...pane.target, text: 'never', timeout_ms: 3000 });
  expect([data.reason, pane.agent.dialogKeys]).toEqual([reason, []]);
});

test('it never joins a draft: it waits for that to be sent or cleared', async (t) => {
  const pane = await promptable(t);
  for (const draft of ['my own words', 'y']) {
    await pane.type(draft);
    await api.box.waitForText(pane.target, `❯ ${draft}`);
    await pane.refuses('input_busy', 'never', { timeout_ms: 500 });
    const waiting = pane.prompt(`after ${draft}`);
    await pane.key(draft === 'y' ? 'ctrl+u' : 'enter');
    await waiting;
  }
  // The stand-in ignores this Enter, so the text is still in its box.
  await pane.type('stuck\n');
  await pane.refuses('input_busy', 'never', { timeout_ms: 1500 });
  expect(pane.agent.submitted).toEqual(['my own words', 'after my own words', 'after y']);
});

describe.for([
  ['normal', ''],
  ['alternate', '\x1b[?1049h'],
])('on the %s screen', ([, opening]) => {
  // The stand-in has no history and no cursor keys, so the test draws what they would leave.
  test.for([
    ['recalled from history', '', ['up'], 'an old prompt'],
    ['recalled, with the cursor at its start', '', ['up'], 'an old prompt\x1b[3G'],
    ['left by erasing before the cursor', 'my words', ['left', 'left', 'ctrl+u'], 'ds\x1b[3G'],
  ])('it never joins a draft that is %s', async ([, typed, keys, left], t) => {
    const pane = await promptable(t);
    await pane.print(`${opening}\r\x1b[K❯ `);
    if (typed) {
      await pane.type(typed);
      await api.box.waitForText(pane.target, `❯ ${typed}`);
    }
    for (const key of keys) await pane.key(key);
    if (typed) await api.box.waitForText(pane.target, /❯$/);
    await pane.print(`\r\x1b[K❯ ${left}`);
    await pane.refuses('input_busy', 'never', { timeout_ms: 1500 });
    await pane.key('ctrl+u');
    await pane.prompt('afterwards');
    expect(pane.agent.submitted).toEqual(['afterwards']);
  });
});

test('keys typed between the paste and the Enter arrive after it', async (t) => {
  const pane = await promptable(t);
  const sent = pane.prompt('the prompt');
  await api.call('surface.wait', { ...pane.target, pattern: 'the prompt' });
  await pane.type('my keys');
  await sent;
  await api.box.waitForText(pane.target, /❯ my keys$/);
  expect(pane.agent.submitted).toEqual(['the prompt']);
});

test('nothing is typed into a permission dialog, unless it is meant as the answer', async (t) => {
  const pane = await agentPane(api, t);
  await pane.agent.set({ inDialog: true });
  await pane.hook('blocked');
  for (const name of ['agent.prompt', 'surface.send_text', 'surface.paste']) {
    await api.fails('agent_awaiting_approval', name, { ...pane.target, text: 'no' });
  }
  await api.box.ok('send', '--surface', pane.surface_id, '--answer-prompt', '1');
  await pane.key('enter');
  await pane.hook('blocked', { kind: 'question' });
  await pane.type('2');
  await expect.poll(() => pane.agent.dialogKeys).toEqual(['1', '\r', '2']);
});

test.for([
  ['a report', status('state=blocked:kind=permission')],
  ['the screen alone', drawing('claude', 'permission')],
])('a dialog that opens after the paste, told by %s, gets no Enter; a retry submits once', async ([, dialog], t) => {
  const pane = await promptable(t, 'claude');
  await pane.print(drawing('claude', 'ready'));
  await pane.agent.set({ dialogOnPaste: dialog });
  await pane.refuses('agent_awaiting_approval', 'first\nsecond');
  await pane.agent.set({ inDialog: false });
  await pane.print(`${drawing('claude', 'ready')}\x1b[Kfirst second${status('state=idle')}`);
  await pane.reaches('idle');
  await pane.refuses('input_busy', 'another', { timeout_ms: 500 });
  await pane.prompt('first\nsecond');
  expect([pane.agent.submitted, pane.agent.dialogKeys]).toEqual([['first\nsecond'], []]);
});

test.for([
  ['takes for a new line', '\r\n\x1b[L  '],
  ['drops', '\x1b[m'],
])('an Enter that the agent %s is pressed again', async ([, onFirstEnter], t) => {
  const pane = await promptable(t, 'claude');
  await pane.print(`${drawing('claude', 'ready')}\x1b[K`);
  await pane.agent.set({ onFirstEnter });
  await pane.prompt('do it');
  expect(pane.agent.submitted).toEqual(['do it']);
});

test('a prompt that quotes a dialog is not taken for one', async (t) => {
  const pane = await promptable(t, 'cursor-agent');
  const quoted = 'Run this command?\n→ Run (once) (y)';
  await pane.prompt(quoted);
  expect(pane.agent.submitted).toEqual([quoted]);
});

test('a shell gets no prose, whatever a program left behind, unless it is forced', async (t) => {
  const pane = await shellPane(api, t);
  const params = { ...pane.target, text: 'echo ran-$((6 * 7))', working_grace_ms: 0 };
  await pane.type("printf '\\033]7501;state=done\\a'\n");
  await pane.reaches('idle');
  await api.fails('invalid_state', 'agent.prompt', params);
  await api.fails('invalid_params', 'agent.prompt', { ...params, text: ' \x03\n' });
  await api.call('agent.prompt', { ...params, force: true });
  await api.box.waitForText(pane.target, `ran-42\n${PROMPT}`);
});
