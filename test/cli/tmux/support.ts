import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { PROMPT, ROOT, type Sandbox, type SandboxOptions, sandbox } from '../../support/sandbox.ts';

export const SHIM = join(ROOT, 'bin/tmux-shim/tmux');

/** A sandbox with the shim on, and the session `work`. Real tmux, if it is reached, keeps to the sandbox too. */
export async function withShim(t: TestContext, options: SandboxOptions = {}): Promise<Sandbox> {
  const box = sandbox(t, { settings: { app: { tmuxShim: true } }, ...options });
  box.env.TMUX_TMPDIR = box.home;
  await box.ok('new', '-d', '-s', 'work');
  await box.waitForText({}, PROMPT);
  return box;
}

let scriptCount = 0;

/** Has the shell of the first pane run a script of `sh`, and gives all that it printed. */
export async function runInPane(box: Sandbox, script: string): Promise<string> {
  const name = `script-${++scriptCount}`;
  box.write(name, `exec >~/${name}.part 2>&1\ntrap 'mv ~/${name}.part ~/${name}.out' EXIT\n${script}\n`);
  await box.call('surface.send_text', { surface_id: 'surface:1', text: `sh ~/${name}\n` });
  const path = join(box.home, `${name}.out`);
  await expect.poll(() => existsSync(path), { timeout: 80_000 }).toBe(true);
  return readFileSync(path, 'utf8').replaceAll(box.home, '~');
}
