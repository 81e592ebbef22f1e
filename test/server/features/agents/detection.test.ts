import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROVIDERS } from '../../../../src/agents/index.ts';
import { Classifier } from '../../../../src/server/features/agents/detection/classify.ts';
import { Manifests } from '../../../../src/server/features/agents/detection/manifests.ts';
import { recognize } from '../../../../src/server/features/agents/detection/recognize.ts';
import { sampleOf } from '../../../../src/server/features/agents/detection/sample.ts';
import { boxState, drawing, screensOf } from '../../../agents/support/screens.ts';
import { which } from '../../../support/sandbox.ts';
import { StandIn, status } from '../../../support/stand-in.ts';
import { open } from '../../../vt/support.ts';
import { sharedServer } from '../../support.ts';
import { agentPane, shellPane } from './support.ts';

const api = sharedServer({ shell: which('bash') });
const manifests = new Manifests();

test.for([
  ['claude-code', 'claude', '/h/.local/share/claude/versions/2.1.211', 'node /n/@anthropic-ai/claude-code/cli.js'],
  ['codex', 'codex resume', 'node /n/@openai/codex/bin/codex.js'],
  ['gemini-cli', 'node --no-warnings /bin/gemini', 'node /n/bundle/gemini.js', 'node /n/gemini-cli/dist/index.js'],
  ['opencode', 'opencode', '/n/opencode.exe'],
  ['copilot-cli', 'copilot', 'node /n/@github/copilot/index.js'],
  ['qwen-code', 'node /bin/qwen', 'node --expose-gc /n/@qwen-code/qwen-code/cli.js'],
  ['pi', 'pi'],
  ['kilo', 'node /bin/kilo', '/n/@kilocode/cli/bin/.kilo'],
  ['cline', 'node /bin/cline', '/n/cline/bin/.cline'],
  ['cursor-agent', 'cursor-agent', 'agent', 'node /h/cursor-agent/versions/1/index.js'],
  ['aider', 'aider', 'python3.12 /v/bin/aider', 'python -m aider'],
  [undefined, 'man claude', 'vim /n/@openai/codex/bin/codex.js', 'sh -c claude', 'python agent.py', 'node x.js codex'],
])('the command lines of %s', ([agent, ...lines]) => {
  for (const line of lines) expect(recognize(manifests.bundled, line.split(' '))?.agent, line).toBe(agent);
});

async function readingOf(agent: string, drawn: string, { cols, rows } = { cols: 100, rows: 30 }) {
  const { vt, heard } = open(cols, rows);
  vt.write(drawn);
  const { verdict, box } = await new Classifier(manifests, manifests.get(agent)).read(
    sampleOf(vt, heard.titles.at(-1)),
  );
  return { bucket: verdict?.state.bucket, box: boxState(box?.text) };
}

const captured = PROVIDERS.flatMap((agent) => Object.keys(screensOf(agent)).map((name) => [agent, name]));

test.for(captured)("%s's real screen is read: %s", async ([agent, name]) => {
  const { expected, size } = screensOf(agent)[name];
  const reading = await readingOf(agent, drawing(agent, name), size);
  expect(reading).toMatchObject(expected.bucket ? expected : { box: expected.box });
  if (name.startsWith('menu')) expect(reading.bucket).not.toBe('blocked');
});

test('every agent but those that cannot be run has real screens', () => {
  expect(PROVIDERS.filter((agent) => !captured.some(([id]) => id === agent))).toEqual(['cursor', 'aider']);
});

test.for([
  ['cursor-agent', 'idle', '→ Add a follow-up'],
  ['cursor-agent', 'working', '⬢ Generating.'],
  ['cursor-agent', 'blocked', 'Run this command?\n→ Run (once) (y)\nctrl+c to stop'],
  ['aider', 'idle', 'Add a.py? (Y)es/(N)o [Yes]: y\ndiff multi>'],
  ['aider', 'working', '> fix it\n  ░█  Waiting for gpt-5'],
  ['aider', 'blocked', "Add a.py to the chat? (Y)es/(N)o/(D)on't ask again [Yes]:"],
])('%s is %s on %j', async ([agent, bucket, screen]) => {
  expect((await readingOf(agent, screen.replaceAll('\n', '\r\n'))).bucket).toBe(bucket);
});

test('an agent without hooks is followed through a turn and a kill, under a launcher too', async (t) => {
  const pane = await shellPane(api, t);
  const agent = new StandIn(api.box);
  await pane.type(`sh -c '${agent.command}; true'\n`);
  for (const [name, state] of Object.entries({
    ready: 'idle',
    permission: 'blocked',
    working: 'working',
    done: 'idle',
  })) {
    await agent.print(drawing('claude', name));
    await pane.reaches(state, 'inferred');
  }
  expect((await pane.notifications()).map(({ body }) => body)).toEqual(['Finished', 'Needs permission']);
  agent.kill();
  await expect.poll(pane.surface).toMatchObject({ agent: null, agent_state: null });
});

test("a program that prints an agent's phrases is no agent, though a manifest can be tried on it", async (t) => {
  const pane = await agentPane(api, t, 'pager');
  await pane.agent.print(`${drawing('claude', 'permission')}\x1b[HClaude Code`);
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
  saveManifest(t, 'claude', { bucket: 'idle', anchor_last_n_lines: 30, patterns: ['(a+)+b'] });
  await api.call('agent.detection.list');
  const pane = await agentPane(api, t);
  await pane.agent.print(`${drawing('claude', 'working')}\x1b7\x1b[12H${'a'.repeat(60)}\x1b8`);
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

test('a turn that fails at once is an error, with the words on the screen', async (t) => {
  const pane = await agentPane(api, t, 'gemini');
  await pane.agent.print(drawing('gemini', 'ready'));
  await pane.reaches('idle');
  await pane.agent.set({
    onSubmit: drawing('gemini', 'working') + drawing('gemini', 'error 400'),
    printsPrompt: false,
  });
  await pane.key('enter');
  await expect.poll(pane.notifications).toMatchObject([{ body: expect.stringContaining('the mock says 400') }]);
});

test("a file that replaces an agent's states keeps the bundled input box", async (t) => {
  saveManifest(t, 'codex', { patterns: ['never'] });
  const pane = await agentPane(api, t, 'pager');
  await pane.print(drawing('codex', 'draft'));
  const { input_box } = await api.call('agent.detection.classify', { ...pane.target, agent: 'codex' });
  expect(input_box).toBe('my own words');
});

test('the spinner of an agent that is starting, and that reports its own turns, is no turn', async (t) => {
  // Has the server forget the manifests of earlier tests.
  await api.call('agent.detection.list');
  const pane = await agentPane(api, t, 'codex');
  await pane.agent.print(status('state=idle:app=codex') + drawing('codex', 'trust'));
  await pane.reaches('blocked');
  await pane.agent.print(drawing('codex', 'working'));
  await pane.reaches('idle');
  expect((await pane.notifications()).map(({ body }) => body)).toEqual(['Needs permission']);
});
