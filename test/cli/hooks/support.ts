import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect } from 'vitest';
import { agentOf } from '../../../src/agents/index.ts';
import { attachViewer } from '../../server/viewer.ts';
import { PROMPT, ROOT, Sandbox, which } from '../../support/sandbox.ts';

const TOOLS = [
  'sh',
  'bash',
  'zsh',
  'fish',
  'env',
  'cat',
  'ps',
  'git',
  'sleep',
  'stty',
  'rm',
  'uname',
  'mkdir',
  'infocmp',
];
export const WRAPPERS = join(ROOT, 'dist/wrappers/claude');

/** What `integration install` puts into the agent's file of hooks. */
export const registrationsOf = (agent: string) => agentOf(agent).hooks.files()[0].entries;

/** Gives the sandbox a PATH of a few chosen programs, on which no real agent can be found. */
export function withoutRealAgents(box: Sandbox): Sandbox {
  const tools = join(box.home, 'tools');
  mkdirSync(tools);
  symlinkSync(process.execPath, join(tools, 'node'));
  for (const name of TOOLS.filter(which)) symlinkSync(which(name), join(tools, name));
  box.env.PATH = `${join(ROOT, 'bin')}:${box.home}/agents:${tools}`;
  return box;
}

/** The agent's program → the stand-in's name for it. */
const PROGRAMS = {
  ...{ claude: 'claude', codex: 'codex', gemini: 'gemini', copilot: 'copilot', 'cursor-agent': 'cursor' },
  ...{ opencode: 'opencode1', 'v2/opencode': 'opencode2' },
};

function addStandIns(box: Sandbox): void {
  for (const [program, agent] of Object.entries(PROGRAMS)) {
    const script = `process.argv.splice(2, 0, '${agent}');\nimport(${JSON.stringify(join(import.meta.dirname, 'stand-in.mjs'))});`;
    box.write(`agents/${program}`, `#!${process.execPath}\n${script}\n`, 0o755);
  }
}

/** One server for a file's tests, with every stand-in on its PATH and these integrations installed. */
export function serverWithAgents(installed: string[], env = {}): Sandbox {
  const box = withoutRealAgents(new Sandbox({ env }));
  addStandIns(box);
  beforeAll(async () => {
    for (const agent of installed) await box.ok('integration', 'install', agent, '--yes');
    await box.ok('new', '-d');
  });
  afterAll(() => box.dispose());
  return box;
}

/** The test's end of a running stand-in. */
async function controlOf(socket: Socket) {
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const ask = (request: object) => socket.write(`${JSON.stringify(request)}\n`) && next();
  return {
    ...((await next()) as { pid: number; args: string[]; env: Record<string, string> }),
    /** Runs the event's hooks, none of which may disturb the agent, and returns what each printed. */
    async fire(event: string, payload: object = {}, env?: object): Promise<string[]> {
      const results = await ask({ event, payload, env });
      for (const result of results) expect(result, event).toMatchObject({ code: 0, stderr: '' });
      return results.map(({ stdout }) => stdout.trim());
    },
    print: (print: string) => ask({ print }),
    /** Runs a command, as the agent's shell tool would. */
    start: (start: string) => ask({ start }),
  };
}

let panesOpened = 0;

/** A real pane with a shell, in which stand-ins can be started. It closes with the test. */
export async function openPane(t, box: Sandbox) {
  const control = join(box.home, `control-${++panesOpened}`);
  const listener = createServer().listen(control);
  const { surface_id, window_id } = await box.call('window.create', { env: { STAND_IN: control } });
  t.onTestFinished(() => listener.close() && box.call('window.close', { window_id }).catch(() => {}));
  await box.waitForText({ surface_id }, PROMPT);

  const viewer = await attachViewer(box, window_id);
  t.onTestFinished(() => viewer.client.close());

  const nextAgent = () =>
    new Promise<Socket>((resolve) => listener.once('connection', resolve)).then((socket) => {
      t.onTestFinished(() => void socket.destroy());
      return controlOf(socket.on('error', () => {}));
    });
  const surface = async () => {
    const { windows } = await box.call('system.tree', { window_id });
    return windows[0].workspaces[0].panes[0].surfaces[0];
  };
  return {
    surface_id,
    nextAgent,
    press: (key: string) => box.call('surface.send_key', { surface_id, key }),
    surface,
    async run(commandLine: string) {
      const agent = nextAgent();
      await box.call('surface.send_text', { surface_id, text: `${commandLine}\n` });
      return agent;
    },
    /** The socket has this state, in which done and error read as idle, and a client sees the rest. */
    async shows(state: string | null, details: object = {}) {
      const coarse = state === 'done' || state === 'error' ? 'idle' : state;
      await expect.poll(async () => (await surface()).agent_state).toBe(coarse);
      const tab = () => viewer.state()?.layout.panes[0].tabs[0];
      if (state) await expect.poll(() => tab()?.agent).toMatchObject({ state, ...details });
    },
  };
}
