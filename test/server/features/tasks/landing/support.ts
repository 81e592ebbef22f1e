import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { checkoutAt, type Shape, shapedRepo } from '../../../../support/repo-shapes.ts';
import { PROMPT, type SandboxOptions, sandbox } from '../../../../support/sandbox.ts';
import { StandIn, status } from '../../../../support/stand-in.ts';

/** What a failed call threw. */
export const failureOf = (call: Promise<unknown>) =>
  call.then(
    () => expect.unreachable('the call succeeded'),
    (error) => error,
  );

/** Every file below a folder but git's own, with its contents. */
export const filesIn = (folder: string): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => !/(^|\/)\.git(\/|$)/.test(name) && lstatSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );

/** A running server, and a repository that ignores `.env` and `node_modules`. */
export async function project(t: TestContext, shape: Shape = 'plain', options: SandboxOptions = {}) {
  const box = sandbox(t, options);
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  box.write('.gitconfig', '[user]\nname = Pat Person\nemail = pat@example.com\n');
  box.write('.config/git/ignore', '.env\nnode_modules\nprograma.json\n');
  const main = shapedRepo(t, box, shape);
  const repo = main.path;
  await box.start();

  /** A worktree with these files, uncommitted. */
  async function task(branch: string, files: Record<string, string> = {}, more = {}) {
    const { worktree, workspace_id } = await box.call('worktree.create', { repo, branch, ...more });
    const own = checkoutAt(box, worktree.path);
    for (const [name, content] of Object.entries(files)) own.write(name, content);
    return { ...own, branch, workspace_id };
  }
  type Task = Awaited<ReturnType<typeof task>>;

  async function agentIn({ workspace_id }: Task) {
    const agent = new StandIn(box, 'unknown');
    await box.waitForText({ workspace_id }, PROMPT);
    await box.call('surface.send_text', { workspace_id, text: `${agent.command}\r` });
    const report = async (state: 'working' | 'idle') => {
      await agent.print(status(`state=${state}`));
      const now = async () => (await box.call('surface.list', { workspace_id })).surfaces[0].agent_state;
      await expect.poll(now).toBe(state);
    };
    await report('idle');
    return Object.assign(agent, { report });
  }

  return {
    ...{ box, main, repo, task, agentIn },
    land: (branches: string[], more = {}) => box.call('task.land', { repo, branches, ...more }),
    listed: async (branch: string) =>
      (await box.call('task.list', { repo })).tasks.find((each) => each.branch === branch),
    hook: (name: string, script: string) => box.write(`repo/.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755),
    async configure(tasks: object) {
      main.write('programa.json', JSON.stringify({ tasks }));
      await box.call('task.trust', { repo });
    },
    async expectGone({ path, branch, workspace_id }: Task) {
      expect(existsSync(path)).toBe(false);
      expect(main.git('worktree', 'list', '--porcelain')).not.toContain(path);
      expect(main.git('branch', '--list', branch)).toBe('');
      expect(main.git('config', '--list')).not.toContain(`branch.${branch}.`);
      expect(readdirSync(dirname(path)).filter((name) => name.startsWith('.programa'))).toEqual([]);
      expect((await box.call('workspace.list', {})).workspaces.map(({ id }) => id)).not.toContain(workspace_id);
    },
  };
}
