import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Classifier } from '../../../../src/server/features/agents/detection/classify.ts';
import { Manifests } from '../../../../src/server/features/agents/detection/manifests.ts';
import { recognize } from '../../../../src/server/features/agents/detection/recognize.ts';
import { which } from '../../../support/sandbox.ts';
import { StandIn } from '../../../support/stand-in.ts';
import { sharedServer } from '../../support.ts';
import { agentPane, CLAUDE, shellPane } from './support.ts';

const api = sharedServer({ shell: which('bash') });
const manifests = new Manifests();

test.for([
  ['claude-code', 'claude', '/h/.local/share/claude/versions/2.1.211', 'node /n/@anthropic-ai/claude-code/cli.js'],
  ['codex', 'codex resume', 'node /n/@openai/codex/bin/codex.js'],
  ['gemini-cli', 'node --no-warnings /bin/gemini', 'node /n/bundle/gemini.js', 'node /n/gemini-cli/dist/index.js'],
  ['opencode', 'opencode', '/n/opencode.exe'],
  ['copilot-cli', 'copilot', 'node /n/@github/copilot/index.js'],
  ['cursor-agent', 'cursor-agent', 'agent', 'node /h/cursor-agent/versions/1/index.js'],
  ['aider', 'aider', 'python3.12 /v/bin/aider', 'python -m aider'],
  [undefined, 'man claude', 'vim /n/@openai/codex/bin/codex.js', 'sh -c claude', 'python agent.py', 'node x.js codex'],
])('the command lines of %s', ([agent, ...lines]) => {
  for (const line of lines) expect(recognize(manifests.bundled, line.split(' '))?.agent, line).toBe(agent);
});

test.for([
  ['claude-code', 'idle', CLAUDE.idle],
  ['claude-code', 'idle', '', '✳ Fix the test'],
  ['claude-code', 'idle', `⏺ Do you want to proceed?\n${CLAUDE.idle}`],
  ['claude-code', 'working', CLAUDE.working, '✳ Claude Code'],
  ['claude-code', 'working', `· Brewing…\n${CLAUDE.idle}`],
  ['claude-code', 'working', `Waiting for 2 background agents to finish\n${CLAUDE.idle}`],
  ['claude-code', 'working', CLAUDE.idle, '◐ Fix the test'],
  ['claude-code', 'blocked', 'Do you want to make this edit to\n a.ts?\n  1. Yes\n❯ 2. No', '✳ Fix'],
  ['claude-code', 'blocked', 'Enter to select · ↑/↓ to navigate · Esc to\ncancel'],
  ['claude-code', undefined, 'Showing detailed transcript · ctrl+o to toggle', '✳ Fix'],
  ['codex', 'idle', '› Explain this codebase\n\n  100% context left'],
  ['codex', 'working', '• Reading (12s • esc to interrupt)\n\n› '],
  ['codex', 'working', '› ', '⠙ api'],
  ['codex', 'blocked', 'Would you like to make the following edits?\n› 1. Yes'],
  ['codex', 'blocked', '› ', '[ ! ] Action Required | api'],
  ['gemini-cli', 'idle', '│ >   Type your message or @path/to/file │', '◇  Ready (api)'],
  ['gemini-cli', 'working', '⠏ Thinking (esc to cancel, 5s)\n> Type your message or @path/to/file'],
  ['gemini-cli', 'working', '', '⏲  Working… (api)'],
  ['gemini-cli', 'blocked', "Allow execution of: 'ls'?\n● 1. Allow once"],
  ['opencode', 'idle', 'Ask anything'],
  ['opencode', 'working', '■■⬝⬝⬝⬝  esc interrupt'],
  ['opencode', 'blocked', '△ Permission required'],
  ['opencode', 'blocked', 'enter toggle  esc dismiss'],
  ['copilot-cli', 'idle', '❯ Type @ to mention files'],
  ['copilot-cli', 'working', '∙ Thinking (Esc to cancel)'],
  ['copilot-cli', 'blocked', '↑↓ to navigate · Enter to select · Esc to cancel'],
  ['cursor-agent', 'idle', '→ Add a follow-up'],
  ['cursor-agent', 'working', '⬢ Generating.'],
  ['cursor-agent', 'blocked', 'Run this command?\n→ Run (once) (y)\nctrl+c to stop'],
  ['aider', 'idle', 'Add a.py? (Y)es/(N)o [Yes]: y\ndiff multi>'],
  ['aider', 'working', '> fix it\n  ░█  Waiting for gpt-5'],
  ['aider', 'blocked', "Add a.py to the chat? (Y)es/(N)o/(D)on't ask again [Yes]:"],
])('%s is %s on %j', async ([agent, bucket, screen, title = '']) => {
  const classifier = new Classifier(
    manifests,
    manifests.bundled.find((each) => each.agent === agent),
  );
  expect((await classifier.classify({ lines: screen.split('\n'), title }))?.state.bucket).toBe(bucket);
});

test('an agent without hooks is followed through a turn and a kill, under a launcher too', async (t) => {
  const pane = await shellPane(api, t);
  const agent = new StandIn(api.box);
  await pane.type(`sh -c '${agent.command}; true'\n`);
  for (const state of ['idle', 'blocked', 'working', 'idle']) {
    await agent.show(CLAUDE[state]);
    await pane.reaches(state, 'inferred');
  }
  expect((await pane.notifications()).map(({ body }) => body)).toEqual(['Finished', 'Needs input']);
  agent.kill();
  await expect.poll(pane.surface).toMatchObject({ agent: null, agent_state: null });
});

test("a program that prints an agent's phrases is no agent, though a manifest can be tried on it", async (t) => {
  const pane = await agentPane(api, t, 'pager');
  await pane.agent.show(`Claude Code\n${CLAUDE.blocked}`);
  await api.fails('timeout', 'surface.wait', { ...pane.target, agent_state: 'any_change', timeout_ms: 1500 });
  expect(await api.box.ok('agent-detection', 'test', '--surface', pane.surface_id)).toMatch(
    /^agent=claude-code via=screen_pattern bucket=blocked /,
  );
  await api.fails('not_found', 'agent.detection.classify', { ...pane.target, agent: 'nobody' });
});

function saveManifest(t, name: string, content: string | object) {
  const states = typeof content === 'string' ? [] : [{ bucket: 'blocked', ...content }];
  const manifest = JSON.stringify({ version: 1, agent: name, recognize: { process_names: [name] }, states }, null, 1);
  const saved = `\ufeff// Mine\n${manifest.replace(/\n}$/, ',\n}')}`.replaceAll('\n', '\r\n');
  const path = api.box.write(`.config/programa/agent-detection/${name}.json`, states[0] ? saved : content);
  t.onTestFinished(() => rmSync(path));
}

test("a user's manifest adds an agent, and a bad one says why and leaves the bundled one", async (t) => {
  saveManifest(t, 'mine', { patterns: ['(?i)shall i\\?$'] });
  saveManifest(t, 'aider', { patterns: ['(open'] });
  saveManifest(t, 'codex', '{\n"version": 1\n"agent": "codex"}');
  saveManifest(t, 'typo', { bucket: 'busy' });
  const listed = await api.box.ok('agent-detection', 'list');
  for (const line of [/^mine.*\[override\]/m, /^aider.*\[bundled\]/m, /aider\.json: "\(open": .*Unterminated group/]) {
    expect(listed).toMatch(line);
  }
  expect(listed).toMatch(/codex\.json: line 3: comma expected\n.*typo\.json: states\.0\.bucket: /);
  const pane = await agentPane(api, t, 'mine');
  await pane.agent.show('Shall I?');
  await expect.poll(pane.surface).toMatchObject({ agent: 'mine', agent_state: 'blocked' });
});

test('a pattern that never ends gets its file rejected, and the bundled one takes over', async (t) => {
  saveManifest(t, 'claude', { patterns: ['(a+)+b'] });
  await api.call('agent.detection.list');
  const pane = await agentPane(api, t);
  await pane.agent.show(`${'a'.repeat(60)}\n${CLAUDE.working}`);
  await pane.reaches('working', 'inferred');
  expect((await api.call('agent.detection.list')).rejected).toMatchObject([
    { reason: expect.stringMatching(/too long/) },
  ]);
});

test('scaffold writes files that load, and replaces none unasked', async (t) => {
  const scaffold = async (...args) => (await api.box.ok('agent-detection', 'scaffold', ...args)).trim();
  const paths = [await scaffold('claude'), await scaffold('fresh')];
  t.onTestFinished(() => paths.forEach((path) => void rmSync(path)));
  const { manifests: loaded, rejected } = await api.call('agent.detection.list');
  expect(rejected).toEqual([]);
  expect(loaded.slice(0, 2)).toMatchObject([
    { agent: 'claude-code', shadows_bundled: true, states: manifests.bundled[0].states },
    { agent: 'fresh', source: 'override', shadows_bundled: false },
  ]);
  api.box.write('.config/programa/agent-detection/fresh.json', 'edited');
  for (const name of ['fresh', '../up'])
    expect((await api.box.run('agent-detection', 'scaffold', name)).code).not.toBe(0);
  expect(readFileSync(paths[1], 'utf8')).toBe('edited');
  expect(readFileSync(await scaffold('fresh', '--force'), 'utf8')).toContain('"version": 1');
});
