// Every agent goes through these steps in order, in one session. `AGENT` says which.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { agentOf } from '../../src/agents/index.ts';
import { Desk } from './support/desk.ts';
import { QUESTION } from './support/driver.ts';
import { driverOf } from './support/drivers.ts';
import { heldBack } from './support/model.ts';
import type { AgentPane } from './support/pane.ts';

const driver = driverOf(process.env.AGENT);
const { id, trust, permission, question, mcp } = driver;
const hasHooks = !process.env.WITHOUT_HOOKS;
const replied = (text: string) => ({ code: 0, stdout: `${text}\n`, stderr: '' });
const SUCCESS = replied('That is done.');
const READY = { bucket: null, box: 'empty' } as const;
const DIALOG = { bucket: 'blocked', box: 'unseen' } as const;

const desk = new Desk();
const { box, model } = desk;
let pane: AgentPane;
let firstPrompt: string;
let failedStep: string | undefined;

beforeAll(async () => {
  await desk.setUp([driver], { isTrusted: !trust });
  if (hasHooks && driver.needsInstall) await box.ok('integration', 'install', id, '--yes');
});

beforeEach(async (t) => {
  if (failedStep) throw new Error(`not tried, since "${failedStep}" failed`);
  if (pane) await box.call('notification.clear', {});
  t.onTestFailed(async () => {
    failedStep = t.task.name;
    console.log(
      await pane.screen(),
      await box.ok(
        'tmux',
        'display',
        '-p',
        '-t',
        pane.surface_id,
        'cursor #{cursor_x},#{cursor_y} shown=#{cursor_flag}',
      ),
      await pane.reading(),
      pane.lastOutcome,
      desk.viewer.row(pane.workspace_id).agent,
      model.asked.at(-1)?.results,
    );
  });
});

afterAll(() => desk.dispose());

/** Runs a command through the agent's shell tool, with the person's permission. */
async function runsCommand(on: AgentPane, command: string): Promise<void> {
  const turn = on.prompt(on.script(driver.shell(command)));
  if (permission) await on.answer(permission.allow);
  expect(await turn).toEqual(SUCCESS);
}

test('it starts, and takes no prompt while it asks about the folder', async () => {
  await desk.start();
  pane = await desk.open(driver);
  await pane.launch();
  if (trust) {
    await pane.reaches('blocked');
    await pane.shows('trust', DIALOG);
    await pane.refuses('agent_awaiting_approval', 'approval');
    await pane.answer(trust);
  }
  await pane.reaches('idle');
  await pane.shows('ready', READY);
  expect((await pane.notifications()).join()).not.toContain('Finished');
});

test('a prompt of several lines arrives once, is Working until the model answers, and notifies once', async () => {
  const { until, release } = heldBack();
  firstPrompt = pane.script({ text: 'All is well.', until });
  const text = `${firstPrompt}\n\nDo you want to proceed?\n1. Yes`;
  let hasReturned = false;
  const turn = pane.prompt(text).finally(() => {
    hasReturned = true;
  });
  await expect.poll(() => model.heard(firstPrompt)).toHaveLength(1);
  await pane.reaches('working');
  await pane.shows('working', { bucket: 'working', box: 'empty' });
  expect(hasReturned).toBe(false);
  release();
  expect(await turn).toEqual(replied('All is well.'));
  await pane.reaches('done');
  await pane.shows('done', { bucket: 'idle', box: 'empty' });
  expect(model.heard(firstPrompt)).toMatchObject([{ prompt: expect.stringContaining(text) }]);
  await expect.poll(pane.notifications.bind(pane)).toEqual([expect.stringContaining('Finished')]);
});

test("a person's draft is never joined", async () => {
  for (const [name, text] of Object.entries({ draft: 'my own words', paste: 'a long paste\n'.repeat(40) })) {
    await box.call('surface.paste', { ...pane.target, text });
    await pane.shows(name, { bucket: null, box: 'filled' });
    await pane.refuses('input_busy', 'draft', 1000);
    await pane.press([name === 'draft' ? 'C-u' : 'C-c']);
    await expect.poll(pane.reading).toMatchObject({ box: 'empty' });
  }
});

test.for(Object.entries(driver.menus))('its %s menu gets no prompt', async ([name, [open, words, close]]) => {
  await pane.press(open);
  await box.waitForText(pane.target, words);
  await pane.shows(`menu ${name}`, { bucket: null, box: 'unseen' });
  await pane.refuses('invalid_state', 'no_input_box');
  expect(await pane.screen()).toMatch(words);
  await pane.press(close ?? ['Escape']);
  await expect.poll(pane.reading).toMatchObject({ box: 'empty' });
});

if (permission) {
  test('a permission needs input, takes no prompt, and once refused runs nothing', async () => {
    const turn = pane.prompt(pane.script(driver.shell('touch refused.txt')));
    await pane.reaches('blocked', { kind: 'permission' });
    await pane.shows('permission', DIALOG);
    await expect.poll(pane.notifications.bind(pane)).toEqual([expect.stringContaining('Needs permission')]);
    await expect(box.call('surface.send_text', { ...pane.target, text: 'y' })).rejects.toThrow('waiting for approval');
    await pane.answer(permission.deny);
    const failure = { code: 1, stderr: expect.stringContaining('interrupted') };
    expect(await turn).toMatchObject(permission.goesOnAfterDenial ? SUCCESS : failure);
    await pane.reaches(permission.goesOnAfterDenial ? 'done' : 'idle');
    expect(existsSync(join(desk.repo, 'refused.txt'))).toBe(false);
  });
}

test(hasHooks ? 'a turn edits a file, and its checkpoint undoes that' : 'a turn edits a file', async () => {
  await runsCommand(pane, 'echo changed > README.md');
  await pane.reaches('done');
  const readme = () => readFileSync(join(desk.repo, 'README.md'), 'utf8');
  expect(readme()).toBe('changed\n');
  if (!hasHooks) return;
  expect(await box.call('checkpoint.revert', pane.target)).toMatchObject({ restored: ['README.md'] });
  expect(readme()).toBe('A project\n');
});

if (question) {
  test('a question needs input, and its answer reaches the model', async () => {
    await pane.press(question.before);
    const prompt = pane.script(question.call);
    const turn = pane.prompt(prompt);
    await pane.reaches('blocked', { kind: 'question' });
    await pane.shows('question', DIALOG);
    await pane.answer(question.answer);
    expect(await turn).toEqual(SUCCESS);
    expect(model.heard(prompt).at(-1).results.join()).toContain(QUESTION.options[0].label);
    await pane.press(question.after);
  });
}

test('an interrupted turn fails, is no news, and is not glued to the next prompt', async () => {
  const cancelled = pane.script({ text: 'Too late.', until: heldBack().until });
  const turn = pane.prompt(cancelled);
  await expect.poll(() => model.heard(cancelled)).toHaveLength(1);
  await pane.reaches('working');
  await pane.press(driver.interrupt);
  expect(await turn).toMatchObject({ code: 1, stderr: expect.stringContaining('interrupted') });
  await pane.reaches('idle');
  await pane.shows('interrupted', { bucket: 'idle', box: driver.restoresPrompt ? 'filled' : 'empty' });
  expect(await pane.notifications()).toEqual([]);
  if (driver.restoresPrompt) {
    await pane.refuses('input_busy', 'draft', 1000);
    await pane.press(['C-u']);
  }
  const next = pane.script();
  expect(await pane.prompt(next)).toEqual(SUCCESS);
  expect(model.heard(next).map(({ prompt }) => prompt.includes(cancelled))).toEqual([false]);
});

test.for(driver.errors)(
  'an HTTP %i is an Error, a notification and a failing exit, with its message',
  async (status) => {
    const message = `the mock says ${status}`;
    const { code, stderr } = await pane.prompt(pane.script({ status, message }));
    expect({ code, stderr }).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    await pane.reaches('error');
    await pane.shows(`error ${status}`, { bucket: null, box: 'empty' });
    await expect.poll(pane.notifications.bind(pane)).toEqual([expect.stringMatching(`error: .*${message}`)]);
    // The old error is still on the screen.
    expect(await pane.prompt(pane.script())).toEqual(SUCCESS);
    await pane.reaches('done');
  },
);

if (mcp) {
  test('it calls a tool of our MCP server', async () => {
    const prompt = pane.script(mcp('system_tree', {}));
    const turn = pane.prompt(prompt);
    if (driver.asksBeforeMcp) await pane.answer(permission.allow);
    expect(await turn).toEqual(SUCCESS);
    expect(model.heard(prompt).at(-1).results.join()).toContain(pane.surface_id);
  });
}

test('a second one takes a prompt while it is still starting, and each acts as its own pane', async () => {
  const { until, release } = heldBack();
  const first = pane.prompt(pane.script({ text: 'At last.', until }));
  const second = await desk.open(driver);
  await second.launch();
  await runsCommand(second, 'programa notify --title Hello --body from-the-second');
  await second.reaches('done');
  await pane.reaches('working');
  expect((await second.notifications()).join()).toContain('from-the-second');
  expect(await pane.notifications()).toEqual([]);
  release();
  expect(await first).toEqual(replied('At last.'));
  await box.call('workspace.close', { workspace_id: second.workspace_id });
});

test('it starts with a first prompt, as in a race, even one that begins with a dash', async () => {
  const prompt = `--${pane.script()}`;
  const { command, start } = agentOf(id);
  const { workspace_id } = await box.call('workspace.create', { cwd: desk.repo, argv: [command, ...start(prompt)] });
  await expect.poll(() => model.heard(prompt)).toHaveLength(1);
  await expect.poll(() => desk.viewer.row(workspace_id).agent?.state).toMatch(/done|idle/);
  await box.call('workspace.close', { workspace_id });
});

test(`doctor says that its reports ${hasHooks ? 'arrive' : 'do not'}`, async () => {
  const { checks } = JSON.parse((await box.run('--json', 'doctor')).stdout);
  expect(checks.filter((check) => check.id === 'agents')).toMatchObject([{ status: hasHooks ? 'ok' : 'warning' }]);
});

if (hasHooks) {
  test('after the server has ended, resume brings the conversation back, with the same flags', async () => {
    process.kill((await box.call('system.capabilities', {})).server_pid, 'SIGTERM');
    await expect.poll(() => desk.processes('dist/server.cjs')).toEqual([]);
    await box.open();
    const { command } = await box.call('agent.resume', { ...pane.target, print: true });
    expect(command).toMatch(new RegExp(`^${agentOf(id).command} \\S+( \\S+)? ${driver.flags}$`));
    await expect.poll(async () => (await box.run('resume', '--surface', pane.surface_id)).code).toBe(0);
    const prompt = pane.script();
    expect(await pane.prompt(prompt)).toEqual(SUCCESS);
    expect(model.heard(prompt)[0].history).toContain(firstPrompt);
  });
}
