import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ROOT, type Sandbox } from '../../../support/sandbox.ts';
import { firstSurface, shellBox, type, waitForState } from './support.ts';

let readers = 0;

async function expectStates(box: Sandbox) {
  const reader = ++readers;
  await waitForState(box, 'promptIdle');
  await type(box, `sh -c 'echo reading-$0; read line' ${reader}\n`);
  // Not the state alone: fish marks a command while the terminal still has its editor's modes, where Enter ends no line.
  await box.waitForText({}, `reading-${reader}`);
  await waitForState(box, 'commandRunning');
  await type(box, 'line\n');
  await waitForState(box, 'promptIdle');
}

describe.for(['bash', 'zsh', 'fish'] as const)('%s', (shell) => {
  test('reports its state, and its directory by the name that it was given', async (t) => {
    const box = shellBox(t, shell);
    mkdirSync(`${box.home}/real`);
    symlinkSync('real', `${box.home}/100%41 é?#`);
    await box.start();
    await expectStates(box);
    await type(box, 'cd 100*\n');
    await expect.poll(async () => (await firstSurface(box)).current_directory).toBe(`${box.home}/100%41 é?#`);
  });

  test('hands nothing to child programs', async (t) => {
    const rc = shell === 'fish' ? '' : 'export PS1 PS0 PROMPT_COMMAND=true; set -a';
    const box = shellBox(t, shell, { rc });
    await box.start();
    await expectStates(box);
    await type(box, 'env > seen; echo wrote-$HOME\n');
    await box.waitForText({}, 'wrote-/');
    const seen = readFileSync(`${box.home}/seen`, 'utf8');
    expect(seen).not.toMatch(/__programa|\]133;|ZDOTDIR|PROGRAMA_(BASH|FISH)/);
    if (rc) expect(seen).toContain('PS1=ready> \n');
  });

  test('is left alone when the setting is off', async (t) => {
    const box = shellBox(t, shell, { settings: { terminal: { shellIntegration: false } } });
    await box.start();
    await type(box, `${shell === 'fish' ? 'functions -an' : 'typeset -f'} | grep -c __programa | sed s/^/found-/\n`);
    await box.waitForText({}, 'found-0');
  });
});

test.for([
  ['bash', 'a prompt rebuilt by a string', `PROMPT_COMMAND='PS1="ready> [$?] ";'`],
  ['bash', 'a prompt rebuilt by an array', `PROMPT_COMMAND=('last=$?' 'PS1="ready> [$last] "')`],
  ['bash', 'a comment in PROMPT_COMMAND', `PROMPT_COMMAND='PS1="ready> [$?] " # mine'`],
  ['bash', 'set -u and a DEBUG trap', `set -u; trap 'seen=$BASH_COMMAND' DEBUG; PS1='ready> [$?]\${seen:+ }'`],
  ['zsh', 'assigned hooks', `mine() { PS1="ready> [$?] " }; precmd_functions=(mine)`],
  ['zsh', 'strict options', `setopt no_unset ksh_arrays warn_create_global; PS1='ready> [%?] '`],
  ['fish', 'a prompt of two lines', `function fish_prompt; printf 'above\\nready> [%s] ' $status; end`],
  [
    'fish',
    'a slow hook after ours',
    `function fish_prompt; printf 'ready> [%s] ' $status; end
     function arm -e fish_prompt; function slow -e fish_preexec; for n in (seq 30000); end; end; end`,
  ],
] as const)('%s works with %s', async ([shell, , rc], t) => {
  const box = shellBox(t, shell, { rc });
  await box.start();
  await expectStates(box);
  await type(box, "sh -c 'exit 7'\n");
  const screen = await box.waitForText({}, 'ready> [7]');
  expect(screen).not.toMatch(/programa|133|error|not set|unbound/);
  await expectStates(box);
});

test("zsh reads the files of the user's own ZDOTDIR", async (t) => {
  const box = shellBox(t, 'zsh');
  box.env.ZDOTDIR = `${box.home}/dot`;
  box.write('dot/.zshenv', 'first=env');
  box.write('dot/.zshrc', 'PS1="$first $ZDOTDIR ready> "');
  await box.start();
  await box.waitForText({}, `env ${box.home}/dot ready>`);
  await expectStates(box);
});

test('bash reads the files of a login shell when it stands for one', async (t) => {
  const box = shellBox(t, 'bash', { env: { PROGRAMA_BASH_LOGIN: '1' } });
  box.write('.bash_profile', `PS1='login ready> '`);
  await box.start();
  await box.waitForText({}, 'login ready>');
  await expectStates(box);
});

test('key flags that a program left behind are reset at the prompt', async (t) => {
  const box = shellBox(t, 'bash');
  await box.start();
  await type(box, "printf '\\033[>1u'; echo pushed-$?\n");
  await box.waitForText({}, /pushed-0\nready>/);
  await type(box, 'echo plain-$?');
  await box.call('surface.send_key', { key: 'shift+enter' });
  await box.waitForText({}, 'plain-0');
});

test('a directory on another host is not taken for a local one', async (t) => {
  const box = shellBox(t, 'dash');
  await box.start();
  await type(box, "printf '\\033]7;file://elsewhere.invalid/usr\\007'; echo remote-$?\n");
  await box.waitForText({}, 'remote-0');
  expect((await firstSurface(box)).current_directory).toBe(box.home);
  await type(box, "printf '\\033]7;file://localhost/usr\\007'; echo local-$?\n");
  await box.waitForText({}, 'local-0');
  expect((await firstSurface(box)).current_directory).toBe('/usr');
});

test('the way for bash before 4.4 marks commands, and keeps a DEBUG trap and $_', async (t) => {
  const box = shellBox(t, 'bash', {
    rc: `set -u; trap 'word=$_ seen="it'\\''s $BASH_COMMAND"; : "$word"' DEBUG; PROMPT_COMMAND='true;'`,
  });
  const script = readFileSync(`${ROOT}/shell/integration.bash`, 'utf8');
  box.write('old.bash', script.replaceAll('BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]', '302'));
  box.env.SHELL = box.write('old', '#!/bin/sh\nexec bash --rcfile ~/old.bash\n', 0o755);
  await box.start();
  await expectStates(box);
  await type(box, '\n: last; echo "$_ $seen"; false\n');
  await box.waitForText({}, /^last it's echo.*\nready>/m);
  const { commands } = await box.call('surface.commands', {});
  expect(commands.map(({ exit_code }) => exit_code)).toEqual([1, 0]);
});
