import { expect, type TestContext } from 'vitest';
import { needs, PROMPT, type Sandbox, type SandboxOptions, sandbox, which } from '../../../support/sandbox.ts';

const RC_FILES = { bash: '.bashrc', zsh: '.zshrc', fish: '.config/fish/config.fish', dash: '.dashrc' };
export type ShellName = keyof typeof RC_FILES;

const PROMPTS = {
  bash: `PS1='${PROMPT} '`,
  zsh: `PS1='${PROMPT} '`,
  dash: `PS1='${PROMPT} '`,
  fish: `set -g fish_greeting; function fish_prompt; printf '${PROMPT} '; end`,
};

/** A sandbox where every shell has `PROMPT` as its prompt. `rc` ends the start-up file of the chosen one. */
export function shellBox(t: TestContext, name: ShellName, options: SandboxOptions & { rc?: string } = {}): Sandbox {
  needs(t, name);
  const box = sandbox(t, { shell: which(name), ...options });
  box.env.ENV = `${box.home}/${RC_FILES.dash}`;
  for (const [shell, file] of Object.entries(RC_FILES)) {
    box.write(file, `${PROMPTS[shell as ShellName]}\n${(shell === name && options.rc) || ''}\n`);
  }
  // Without this folder, fish starts a long job that reads every manual page.
  for (const folder of ['.local/share', '.cache']) box.write(`${folder}/fish/generated_completions/none`, '');
  return box;
}

export async function firstSurface(box: Sandbox) {
  const surface = (await box.call('system.tree', {})).windows[0]?.workspaces[0]?.panes[0]?.surfaces[0];
  if (!surface) throw new Error('there is no terminal');
  return surface;
}

export const waitForState = (box: Sandbox, state: string) =>
  expect.poll(async () => (await firstSurface(box)).shell_state).toBe(state);

export const type = (box: Sandbox, text: string) => box.call('surface.send_text', { text });

export type Way = 'as usual' | 'with the setting off' | 'behind a wrapper script' | 'nested';

export function boxFor(t: TestContext, shell: ShellName, way: Way, rc?: string): Sandbox {
  const terminal = { scrollbackLines: 1000, shellIntegration: way !== 'with the setting off' };
  const box = shellBox(t, shell, { rc, settings: { terminal } });
  if (way === 'behind a wrapper script')
    box.env.SHELL = box.write('wrapper', `#!/bin/sh\nsleep 0.3\nexec ${shell}\n`, 0o755);
  if (way === 'nested') {
    const outer = shell === 'bash' ? 'zsh' : 'bash';
    needs(t, outer);
    box.env.SHELL = which(outer);
  }
  return box;
}

export async function open(t: TestContext, shell: ShellName, way: Way) {
  const box = boxFor(t, shell, way);
  await box.start();
  if (way === 'nested') {
    await type(box, `${shell}\n`);
    await box.waitForText({}, new RegExp(`${shell}\n${PROMPT}`));
  }
  const run = (command: string, params = {}, options = {}) => box.call('surface.run', { command, ...params }, options);
  const outputOf = async (command: string) => (await run(command)).output;
  return { box, run, outputOf };
}

export const SHELLS = ['bash', 'zsh', 'fish', 'dash'] as const;
