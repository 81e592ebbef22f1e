import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { ROOT, type Sandbox, type SandboxOptions, sandbox } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';

/** It writes down its arguments and variables beside its worktree, and ends at a line of input. */
const AGENT = `#!/bin/sh
for word; do case $word in --config=* | --plugin-dir=* | --settings=*) shift ;; esac; done
printf '%s|' "$(basename "$0")" "$@" >"$PWD.tmp" && mv "$PWD.tmp" "$PWD.asked"
echo "agent runs with $PROGRAMA_TASK"
read -r _
`;

/** Stand-ins for these agents are the only ones on PATH. */
export function installAgents(box: Sandbox, ...names: string[]): void {
  for (const name of names) box.write(`agents/${name}`, AGENT, 0o755);
  box.write('agents/node', `#!/bin/sh\nexec '${process.execPath}' "$@"\n`, 0o755);
  box.env.PATH = [join(ROOT, 'bin'), join(box.home, 'agents'), '/usr/bin', '/bin'].join(':');
}

/** Waits until the agent of the task at that path has started. Gives `name|argument|...|`. */
export async function asked(path: string): Promise<string> {
  await expect.poll(() => existsSync(`${path}.asked`)).toBe(true);
  return readFileSync(`${path}.asked`, 'utf8');
}

export async function scene(t: TestContext, options: SandboxOptions = {}) {
  const box = sandbox(t, options);
  installAgents(box, 'claude', 'codex');
  const repo = repository(box, 'repo');
  await box.ok('new', '-d', '-s', 'work', '-c', repo.path);
  const start = async (prompt: string, more = {}) =>
    (await box.call('task.new', { repo: repo.path, prompt, ...more })).task;
  const run = (...args: string[]) => box.exec('programa', args, { cwd: repo.path });
  const configure = (tasks: object) => repo.write('programa.json', JSON.stringify({ tasks }));
  const list = async () => (await box.call('task.list', { repo: repo.path })).tasks;
  const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
  /** All that a start makes. */
  const made = async () => ({
    branches: repo.git('for-each-ref', 'refs/heads', 'refs/programa'),
    worktrees: repo.git('worktree', 'list'),
    folders: namesIn(join(dirname(repo.path), '.programa/worktrees/repo')),
    records: namesIn(join(box.home, '.programa/worktree-records')),
    workspaces: (await box.call('workspace.list', {})).workspaces.length,
  });
  return { box, repo, start, run, configure, list, made };
}
