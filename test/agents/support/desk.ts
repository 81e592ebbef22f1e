import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { onTestFailed, onTestFinished } from 'vitest';
import { agentOf } from '../../../src/agents/index.ts';
import { attempt } from '../../../src/base/runtime/proc-files.ts';
import { attachViewer } from '../../server/viewer.ts';
import { PROMPT, ROOT, Sandbox, type SandboxOptions } from '../../support/sandbox.ts';
import type { Driver } from './driver.ts';
import { Model } from './model.ts';
import { AgentPane } from './pane.ts';

/** A HOME with some real agents set up in it, a repository, a mock model, and a server with a client attached. */
export class Desk {
  readonly box: Sandbox;
  readonly model = new Model();
  readonly repo: string;
  viewer: Awaited<ReturnType<typeof attachViewer>>;

  constructor(options: SandboxOptions = {}) {
    const { AGENTS_FOLDER, AGENTS_NODE } = process.env;
    if (!AGENTS_FOLDER || Object.keys(networkInterfaces()).join() !== 'lo') {
      throw new Error('real agents run only with no network: use npm run test:agents');
    }
    this.box = new Sandbox(options);
    const { home, env } = this.box;
    this.repo = join(home, 'repo');
    // No other copy of an agent can be found.
    env.PATH = [join(ROOT, 'bin'), join(home, 'bin'), AGENTS_NODE, '/usr/bin', '/bin'].join(':');
    env.TMPDIR = env.CLAUDE_CODE_TMPDIR = join(home, 'tmp');
    for (const folder of ['bin', 'tmp']) mkdirSync(join(home, folder));
    // A login shell would take the system's PATH.
    this.box.write('.profile', `PS1='${PROMPT} '\nPATH='${env.PATH}'\n`);
  }

  async setUp(drivers: Driver[], { isTrusted = true } = {}): Promise<this> {
    const { box, model, repo } = this;
    await model.start();
    const write = (path, content) => box.write(path, typeof content === 'string' ? content : JSON.stringify(content));
    for (const { id, npm, setUp } of drivers) {
      const program = join(process.env.AGENTS_FOLDER, id, 'node_modules', npm.name, npm.bin);
      symlinkSync(program, join(box.home, 'bin', agentOf(id).command));
      Object.assign(box.env, setUp({ url: model.url, repo, isTrusted, write }));
    }
    box.write('repo/README.md', 'A project\n');
    box.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
    await box.exec('sh', ['-c', 'git init -q -b main && git add -A && git commit -qm Start'], { cwd: repo });
    return this;
  }

  /** The client looks at a shell, so the agents are out of view. */
  async start(): Promise<void> {
    await this.box.start();
    const { window_id } = await this.box.call('window.current', {});
    this.viewer = await attachViewer(this.box, window_id);
  }

  /** A new workspace, with a shell in the repository. */
  async open(driver: Driver, more = {}): Promise<AgentPane> {
    const { surface_id, workspace_id } = await this.box.call('workspace.create', { cwd: this.repo, ...more });
    await this.box.waitForText({ surface_id }, PROMPT);
    return new AgentPane(this, driver, surface_id, workspace_id);
  }

  /** The pids of all that was started here, daemons too, and whose command line has these words. */
  processes(words = ''): number[] {
    const read = (pid, name) => attempt(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
    const isOurs = (pid) => read(pid, 'environ').split('\0').includes(`HOME=${this.box.home}`);
    const matches = (pid) => read(pid, 'cmdline').replaceAll('\0', ' ').includes(words);
    return readdirSync('/proc').map(Number).filter(Boolean).filter(isOurs).filter(matches);
  }

  async dispose(): Promise<void> {
    this.model.close();
    // Before the folder goes, or they would write into it again.
    this.box.onCleanup(async () => {
      await this.box.run('kill-server');
      for (const pid of this.processes()) attempt(() => process.kill(pid, 'SIGKILL'));
    });
    await this.box.dispose();
  }
}

/** One agent at its input box, on a desk that ends with the test. `prepare` runs before the server starts. */
export async function oneAgent(
  driver: Driver,
  { prepare, flags, ...options }: SandboxOptions & { prepare?(desk: Desk): unknown; flags?: string } = {},
) {
  const desk = new Desk(options);
  onTestFinished(() => desk.dispose());
  await desk.setUp([driver]);
  await prepare?.(desk);
  await desk.start();
  const pane = await desk.open(driver);
  onTestFailed(async () => console.log(pane.lastScreen));
  onTestFinished(async () => void (await pane.screen().catch(() => {})));
  await pane.launch(flags);
  return { desk, pane, box: desk.box, model: desk.model };
}
