import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { families } from '../../src/cli/commands/index.ts';
import { complete } from '../../src/cli/completion/main.ts';
import { needs, PROMPT, sandbox } from '../support/sandbox.ts';

const commands = families.flatMap((family) => family.commands);

test.for([
  ['lay', ['layout']],
  ['layout ', ['save', 'apply', 'list']],
  ['help skills u', ['uninstall']],
  ['-L other --json layout sa', ['save']],
  ['--id-format ', ['refs', 'uuids', 'both']],
  ['--soc', ['--socket']],
  ['new-split --size 30% r', ['right']],
  ['new-split right --rem', ['--remain-on-exit']],
  ['new-split right --cwd ', [':paths']],
  ['new-split right -- ', [':paths']],
  ['zoom-pane --zoomed=t', ['--zoomed=true']],
  ['new -dc ', [':paths']],
  ['new -d ; send-keys -H', ['-H']],
  ['send -- --s', []],
  ['./s', [':paths']],
  ['nonsense ', []],
])('%j', async ([line, expected]) => {
  const lines = await complete(commands, ['fish', ...line.split(' ')]);
  expect(lines.map((found) => found.split('\t')[0])).toEqual(expected);
});

test('with no server there are no targets, and none is started', async (t) => {
  const box = sandbox(t);
  expect(await box.ok('__complete', 'fish', 'attach', '-t', '')).toBe('');
  expect(existsSync(box.socketPath)).toBe(false);
});

const START_UP = {
  bash: ['.bashrc', `PS1='${PROMPT} '\neval "$(programa completion bash)"\n`],
  zsh: ['.zshrc', `PS1='${PROMPT} '\neval "$(programa completion zsh)"\n`],
  fish: [
    '.config/fish/config.fish',
    `function fish_prompt; echo '${PROMPT} '; end\nprograma completion fish | source\n`,
  ],
};

test.for(Object.keys(START_UP))('Tab completes in %s', async (shell, t) => {
  needs(t, shell);
  const box = sandbox(t, { shell: '/bin/sh' });
  const name = "my $(touch x) 'app'!";
  await box.ok('new', '-d', '-s', name);
  box.write('project/file', '');
  box.write(...START_UP[shell]);
  const host = box.spawnInPty(shell);
  await host.waitForText(PROMPT);
  const lines = [
    ['layo\tapp\t', 'layout|apply|'],
    ['send --surf\tsurface:\t', 'send|--surface|surface:1|'],
    ['send --pane=p\t', 'send|--pane=pane:1|'],
    ['attach -t my\t', `attach|-t|${name}|`],
    ['has -t "my\t', `has|-t|${name}|`],
    ['new-surface --cwd proj\t', /new-surface\|--cwd\|project\/?\|/],
  ];
  for (const [keys, words] of lines) {
    // Ctrl-A goes to the start of the line, so that the shell prints the words as it reads them.
    host.type(`programa ${keys}\x01printf '%s|' \r`);
    await host.waitFor(`${words}, then a prompt`, (screen) => {
      const at = typeof words === 'string' ? screen.indexOf(words) : screen.search(words);
      return at >= 0 && screen.includes(PROMPT, at);
    });
  }
});
