import { describe, expect, test } from 'vitest';
import { PROMPT, which } from '../../../support/sandbox.ts';
import { status } from '../../../support/stand-in.ts';
import { sharedServer } from '../../support.ts';
import { agentPane, CLAUDE, shellPane } from './support.ts';

const api = sharedServer({ shell: which('bash') });

async function promptable(t, path = 'claude') {
  const pane = await agentPane(api, t, path);
  await pane.agent.set({ onSubmit: status('state=working') + status('state=done') });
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

test('it waits for the turn to end, and says when there is nothing to wait for', async (t) => {
  const pane = await agentPane(api, t, 'unknown');
  const cli = (...args) => api.box.ok('prompt-agent', '--surface', pane.surface_id, ...args);
  expect(await cli('--working-grace', '0.1', 'one')).toContain('no agent reports a state');
  await pane.agent.set({ onSubmit: status('state=working') });
  const { data } = await api.fails('timeout', 'agent.prompt', { ...pane.target, text: 'two', timeout_ms: 2500 });
  expect(data).toEqual({ timeout_ms: 2500, sent: true });
  const third = cli('three');
  await expect.poll(() => pane.agent.submitted).toEqual(['one', 'two', 'three']);
  await pane.print(status('state=done'));
  expect(await third).toBe('idle\n');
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
  await pane.refuses('input_busy', 'never', { timeout_ms: 500 });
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
    if (typed) await pane.type(typed);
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
  const pane = await promptable(t);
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
  ['the screen alone', `\r\n${CLAUDE.blocked.replaceAll('\n', '\r\n')}`],
])('a dialog that opens after the paste, told by %s, gets no Enter; a retry submits once', async ([, dialog], t) => {
  const pane = await promptable(t);
  await pane.agent.set({ dialogOnPaste: dialog });
  await pane.refuses('agent_awaiting_approval', 'first\nsecond');
  await pane.agent.set({ inDialog: false });
  await pane.agent.show('❯ first\nsecond', '✳ Claude Code');
  await pane.agent.print(status('state=idle'));
  await pane.reaches('idle');
  await pane.refuses('input_busy', 'another', { timeout_ms: 500 });
  await pane.prompt('first\nsecond');
  expect([pane.agent.submitted, pane.agent.dialogKeys]).toEqual([['first\nsecond'], []]);
});

test('a prompt that quotes a dialog is not taken for one', async (t) => {
  const pane = await promptable(t);
  await pane.prompt(CLAUDE.blocked);
  expect(pane.agent.submitted).toEqual([CLAUDE.blocked]);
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
