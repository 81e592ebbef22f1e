import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { Desk } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';

const LOGIN = `export async function login(page, user) {
  await page.fill('#email', user.email);
  await page.fill('#password', user.password);
  await page.click('#submit');
  await sleep(500);
  return page.url().endsWith('/home');
}
`;

const write = (file_path: string, content: string) => [{ tool: 'Write', input: { file_path, content } }];
const edit = (file_path: string, old_string: string, new_string: string) => [
  { tool: 'Read', input: { file_path } },
  { tool: 'Edit', input: { file_path, old_string, new_string } },
];

const TASKS = [
  {
    prompt: 'Fix the flaky login test',
    changes: edit('login.js', 'sleep(500)', "page.waitForURL('/home')"),
    command: 'npm test',
    reply: 'It now waits for the page.',
  },
  {
    prompt: 'Add a health check',
    changes: write('health.js', 'export function health() {\n  return { ok: true };\n}\n'),
    command: 'npm run lint',
    reply: 'I added health.js.',
  },
  {
    prompt: 'Write a changelog',
    changes: write('CHANGELOG.md', '# Changelog\n\n- People can log in.\n'),
    command: 'npm run format',
    reply: 'It lists every release.',
  },
];

// The steps of docs/guides/first-agents.md. For scripts/demo.mjs, it also writes stills to the file in DEMO_STILLS.
test('the first guide leads from an empty screen to a landed task', async () => {
  const desk = new Desk();
  onTestFinished(() => desk.dispose());
  const { box, model, repo } = desk;
  const claude = driverOf('claude');
  box.write('repo/login.js', LOGIN);
  box.write('repo/package.json', JSON.stringify({ scripts: { test: 'true', lint: 'true', format: 'true' } }));
  await desk.setUp([claude]);
  box.write('.claude/settings.json', '{"permissions": {"defaultMode": "acceptEdits"}}');
  const state = readFileSync(join(box.home, '.claude.json'), 'utf8');
  box.write('.claude.json', state.replace('{', '{"hasSeenAutoDefaultNudge": true,'));
  box.write('.bashrc', "PS1='\\w $ '\n");
  for (const { prompt, changes, command, reply } of TASKS)
    model.script(prompt, ...changes, claude.shell(command), { text: reply });

  const size = { cols: 112, rows: 28 };
  const host = box.spawnInPty('sh', ['-c', 'cd repo && exec programa'], size);
  let lastScreen = '';
  onTestFinished(() => {
    lastScreen = host.screen;
  });
  onTestFailed(() => console.log(lastScreen));
  const stills: { end: number; seconds: number }[] = [];
  const hold = async (seconds: number) => {
    // At the pace of the film, so that toasts come and go as they would for a person.
    if (process.env.DEMO_STILLS) await sleep(seconds * 1000);
    stills.push({ end: host.output.length, seconds });
  };
  const sees = async (text: string | RegExp, seconds: number) => {
    await host.waitForText(text);
    await hold(seconds);
  };
  const agents = async () => (await box.call('agent.list')).agents;

  await sees('C-b T starts a task', 1.5);
  host.press('C-b', 'T');
  await sees('New task', 0.7);
  for (const [index, { prompt }] of TASKS.entries()) {
    host.type(prompt);
    await sees(prompt, 1.1);
    host.press('Enter');
    await host.waitFor('the start', (screen) => screen.split('started with claude').length > index + 1);
  }
  await hold(1);
  host.press('Escape');
  await expect.poll(async () => (await agents()).filter(({ question_id }) => question_id)).toHaveLength(3);
  await sees('! 3', 2);

  host.press('C-b', 'A');
  for (const { question } of await agents()) {
    await sees(new RegExp(`▎Bash: ${question.replace('Bash: ', '')}.*Do you want`, 's'), 1.6);
    host.press('y');
  }
  await host.waitForText('Finished 3');
  await hold(1.8);
  host.press('Escape');
  await host.waitForNoText('Inbox');

  host.press('C-b', '1');
  await sees(/Fix the flaky login test.*It now waits for the page/s, 1.8);
  host.press('C-b', 'v');
  await sees(/Land.*login\.js.*waitForURL/s, 3);
  host.press('q');
  await host.waitForText('Fix the flaky login test');
  host.press('C-b', 'G');
  await sees('Land fix-flaky-login-test', 1.8);
  host.press('Enter');
  await sees('Landed fix-flaky-login-test on main', 3);
  expect(readFileSync(join(repo, 'login.js'), 'utf8')).toContain('waitForURL');
  if (process.env.DEMO_STILLS)
    writeFileSync(process.env.DEMO_STILLS, JSON.stringify({ ...size, stills, output: host.output }));
});
