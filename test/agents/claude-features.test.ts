import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { oneAgent } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';
import { heldBack } from './support/model.ts';

const claude = driverOf('claude');
const SERVER = `node -e "require('net').createServer().listen(0, '127.0.0.1')" dev-server`;

function logOf(box): string {
  const folder = join(box.home, '.programa/logs');
  return readFileSync(join(folder, readdirSync(folder)[0]), 'utf8');
}

async function withDevServer() {
  const scene = await oneAgent(claude, { flags: '--allowedTools Bash' });
  const { desk, pane } = scene;
  const input = { command: SERVER, description: 'dev server', run_in_background: true };
  expect(await pane.prompt(pane.script({ tool: 'Bash', input }))).toMatchObject({ code: 0 });
  await expect.poll(async () => (await desk.box.call('ports.list', {})).workspaces).toHaveLength(1);
  return { ...scene, pid: (await desk.box.call('ports.list', {})).workspaces[0].ports[0].pid };
}

test('a session that is moved to the background lives on with its server, which is listed as left running', async () => {
  const { desk, box, pane, pid } = await withDevServer();
  await pane.press(['/exit']);
  await box.waitForText(pane.target, 'Move to background and exit');
  await pane.shows('exit', { bucket: 'blocked', box: 'unseen' });
  await pane.refuses('agent_awaiting_approval', 'approval');
  await pane.press(['Down']);
  await box.waitForText(pane.target, '❯ 2. Move to background');
  await pane.answer(['Enter']);
  await expect.poll(() => logOf(box)).toMatch(/has ended\. Stopped 0 processes/);
  expect(desk.processes('dev-server')).toContain(pid);
  await expect
    .poll(async () => (await box.call('ports.list', {})).left_running)
    .toContainEqual(expect.objectContaining({ pid }));
  expect((await box.exec('claude', ['agents', '--json'])).stdout).toContain(desk.repo);
  // Its hooks still have the pane's variables, but no longer speak for the pane.
  await pane.reaches(null);
});

test('what a killed Claude Code leaves behind is stopped', async () => {
  const { desk, box, pid } = await withDevServer();
  const agent = Number(/following claude \((\d+)\)/.exec(logOf(box))[1]);
  process.kill(agent, 'SIGKILL');
  await expect.poll(() => desk.processes('dev-server')).not.toContain(pid);
});

test('a subagent is a helper, with its task and its report', async () => {
  const { box, model, pane } = await oneAgent(claude);
  const { until, release } = heldBack();
  const prompt = model.script('Count the files.', { text: 'There is one file.', until });
  const turn = pane.prompt(
    pane.script({ tool: 'Agent', input: { description: 'Count files', prompt, subagent_type: 'Explore' } }),
  );
  const helpers = async () => (await box.call('client.helpers', { workspace_id: pane.workspace_id })).helpers;
  await expect.poll(helpers).toMatchObject([{ state: 'working', role: 'Explore', task: 'Count files' }]);
  await pane.reaches('working');
  release();
  await expect.poll(helpers).toMatchObject([{ state: 'completed', report: 'There is one file.' }]);
  expect(await turn).toMatchObject({ code: 0 });
  await pane.reaches('done');
});

test("the user's own status line is shown, with its settings, and gets Claude's status", async () => {
  const command = `node -p "'mine: ' + JSON.parse(require('fs').readFileSync(0, 'utf8')).workspace.current_dir"`;
  const statusLine = { type: 'command', command, padding: 7 };
  const prepare = ({ box }) => box.write('.claude/settings.json', JSON.stringify({ statusLine }));
  const { desk, box, pane } = await oneAgent(claude, { prepare });
  expect(await box.waitForText(pane.target, `mine: ${desk.repo}`)).toMatch(/^ {7,}mine: /m);
  expect(desk.processes('status-line.json'), 'it runs through ours').toHaveLength(1);
  expect(await pane.prompt(pane.script())).toMatchObject({ code: 0 });
  await expect.poll(() => box.ok('usage'), { message: 'the tokens of its transcript' }).toMatch(/claude .* 100 +10 /);
});

test('the members of a team get panes of their own through the tmux shim', async () => {
  const { desk, box, model, pane } = await oneAgent(claude, {
    settings: { app: { tmuxShim: true } },
    env: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' },
    flags: '--teammate-mode tmux',
  });
  const { until, release } = heldBack();
  const members = ['alpha', 'beta'].map((name) => {
    const prompt = model.script(`Be ${name}.`, { text: `I am ${name}.`, until });
    return { tool: 'Agent', input: { name, description: `Member ${name}`, prompt } };
  });
  // Claude gives up on a lock that the first member holds while it starts.
  const firstHasStarted = heldBack();
  void pane.prompt(pane.script(members[0], { ...members[1], until: firstHasStarted.until }));
  await expect.poll(() => model.heard('Be alpha.')).toHaveLength(1);
  firstHasStarted.release();
  const tabs = async () => (await box.call('surface.list', { workspace_id: pane.workspace_id })).surfaces;
  const member = { agent: 'claude', agent_state: 'working' };
  await expect.poll(tabs).toMatchObject([{ agent: 'claude' }, member, member]);
  await expect.poll(() => [model.heard('Be alpha.').length, model.heard('Be beta.').length]).toEqual([1, 1]);
  release();
  const [, ...others] = await tabs();
  for (const [index, name] of ['alpha', 'beta'].entries()) {
    await box.waitForText({ surface_id: others[index].id }, `I am ${name}.`);
  }
  await expect.poll(tabs).toMatchObject(Array(3).fill({ agent_state: 'idle' }));
  expect(desk.viewer.state().selectedWorkspaceId, 'the person was not moved').not.toBe(pane.workspace_id);
});
