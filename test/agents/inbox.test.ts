import { readdirSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { Desk } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';
import type { AgentPane } from './support/pane.ts';

/** Those that start quickly. Codex asks questions only in its plan mode. */
const TEN = [...Array(4).fill('claude'), ...Array(4).fill('codex'), ...Array(2).fill('copilot')].map(driverOf);
const ROLES = ['allow', 'deny', 'question', 'allow', 'allow', 'deny', 'allow', 'allow', 'question', 'allow'] as const;

let desk: Desk;
const panes: AgentPane[] = [];
const listed = async () => (await desk.box.call('agent.list')).agents;
const entryOf = async ({ surface_id }: AgentPane) => (await listed()).find((each) => each.surface_id === surface_id);
const sizes = () => desk.box.ok('tmux', 'list-panes', '-a', '-F', '#{pane_width}x#{pane_height}');
const filesOf = (round: string) => readdirSync(desk.repo).filter((name) => name.startsWith(round));

afterAll(() => desk.dispose());

test('ten agents of three kinds start', async () => {
  desk = new Desk();
  await desk.setUp([...new Set(TEN)]);
  await desk.start();
  for (const [index, driver] of TEN.entries()) panes.push(await desk.open(driver, { title: `task-${index}` }));
  // While one Codex sets up its folder, another writes a warning across its own input box.
  const firsts = panes.filter(({ driver }, index) => TEN.indexOf(driver) === index);
  for (const group of [firsts, panes.filter((pane) => !firsts.includes(pane))]) {
    await Promise.all(group.map((pane) => pane.launch()));
    for (const pane of group) await pane.reaches('idle');
    for (const pane of group) await expect.poll(pane.reading).toMatchObject({ box: 'empty' });
  }
});

/** Stops each agent at its dialog, has `answer` pick a choice by its label, and checks what each agent then did. */
async function round(name: string, answer: (index: number, label: RegExp) => Promise<void>): Promise<void> {
  const prompts = panes.map((pane, index) =>
    pane.script(ROLES[index] === 'question' ? pane.driver.question.call : pane.driver.shell(`touch ${name}-${index}`)),
  );
  const turns = panes.map((pane, index) => pane.prompt(prompts[index]));
  const notAsking = async () => {
    const entries = await Promise.all(panes.map(entryOf));
    const others = panes.filter((_, index) => !entries[index]?.question_id);
    return Promise.all(others.map(async (pane) => [await entryOf(pane), pane.lastOutcome, await pane.screen()]));
  };
  await expect.poll(notAsking).toEqual([]);
  const before = await sizes();
  for (const { surface_id } of await listed()) {
    const index = panes.findIndex((pane) => pane.surface_id === surface_id);
    await answer(index, { allow: /^Yes/, deny: /^No/, question: /^Blue/ }[ROLES[index]]);
  }
  for (const [index, role] of ROLES.entries()) {
    const outcome = await turns[index];
    expect(outcome, `task-${index}: ${outcome.stderr}${await panes[index].screen()}`).toMatchObject(
      role === 'deny' ? { code: 1 } : { stdout: 'That is done.\n' },
    );
    if (role === 'question') expect(desk.model.heard(prompts[index]).at(-1).results.join()).toContain('Blue');
  }
  expect(filesOf(name)).toEqual(ROLES.flatMap((role, index) => (role === 'allow' ? `${name}-${index}` : [])));
  expect(await sizes()).toBe(before);
}

const asked = (name: string, index: number) =>
  ROLES[index] === 'question' ? 'Which colour?' : `touch ${name}-${index}`;
/** The page has the question behind a bar. */
const showsPage = (host: HostTerminal, name: string, index: number) =>
  host.waitForText(new RegExp(`task-${index} +! Needs input.*▎[^\\n]*${asked(name, index)}`, 's'));

test('they are answered from the inbox at one key each', async () => {
  let host: HostTerminal;
  await round('key', async (index) => {
    host ??= desk.box.spawnInPty('programa', ['inbox'], { cols: 140, rows: 45 });
    await showsPage(host, 'key', index);
    host.press({ allow: 'y', deny: 'n', question: '2' }[ROLES[index]]);
  });
  await host.dispose();
});

test('and at 48x30 by mouse alone, while only the workspace that the phone shows is resized', async () => {
  const { box } = desk;
  const onDesktop = await box.call('surface.current', {});
  const type = (text: string) => box.call('surface.send_text', { surface_id: onDesktop.surface_id, text });
  await type("signals=0; trap 'signals=$((signals + 1))' WINCH; echo set-$signals\n");
  await box.waitForText(onDesktop, 'set-0');
  const before = (await sizes()).split('\n');
  const host = box.spawnInPty('programa', ['attach', '--own-view', '-t', 'work:task-0'], { cols: 48, rows: 30 });
  await host.waitForText('Inbox');
  let isOnPage = false;
  await round('tap', async (index, label) => {
    if (!isOnPage) {
      host.click(host.find('Inbox'));
      await host.waitForText(new RegExp(`Needs input 10.*\\n.*task-${index}`));
      host.click(host.find(`task-${index}`));
      isOnPage = true;
    }
    await showsPage(host, 'tap', index);
    const y = host.rows.findIndex((row) => label.test(/^ +\d (.*)/.exec(row)?.[1] ?? ''));
    host.click({ x: 24, y });
  });
  expect((await sizes()).split('\n')).toEqual(before.with(1, '48x29'));
  await type('echo got-$signals\n');
  await box.waitForText(onDesktop, 'got-0');
  await host.dispose();
});

test('an answer to a dialog that has given way to another is refused', async () => {
  const [pane] = panes;
  const turn = pane.prompt(pane.script(pane.driver.shell('touch stale-1'), pane.driver.shell('touch stale-2')));
  const asks = (file: string) =>
    expect
      .poll(() => entryOf(pane))
      .toMatchObject({ question: `Bash: touch ${file}`, question_id: expect.any(String) });
  const answer = (id: string, choice: string) =>
    desk.box.run('answer', '--surface', pane.surface_id, '--question', id, choice);
  await asks('stale-1');
  const first = (await entryOf(pane)).question_id;
  expect(await answer(first, 'yes')).toMatchObject({ code: 0 });
  await asks('stale-2');
  expect(await answer(first, 'yes')).toMatchObject({ code: 1, stderr: expect.stringContaining('stale') });
  expect(await answer((await entryOf(pane)).question_id, 'no')).toMatchObject({ code: 0 });
  await turn;
  expect(filesOf('stale')).toEqual(['stale-1']);
});
