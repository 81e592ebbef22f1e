import { expect, test } from 'vitest';
import { agentOf } from '../../../../../src/agents/index.ts';
import { flagsOf, resumeCommand } from '../../../../../src/server/features/agents/resume/command.ts';

test.for([
  ['claude', '--model|x|--permission-mode|plan|fix the bug', '--model|x|--permission-mode|plan'],
  ['claude', 'fix it|--verbose|--model=x|--|--effort|high', '--verbose|--model=x'],
  ['claude', '--add-dir|a|b c|--resume|old|-c|--worktree|w|-p', '--add-dir|a|b c'],
  ['claude', '--plugin-dir=/p/dist/wrappers/claude/plugin|--plugin-dir|mine|--model', '--plugin-dir|mine'],
  ['codex', '--config=features.daemon_auto_start=false|resume|old|-c|a=1|-i|shot.png', '-c|a=1'],
  ['gemini', '-i|--yolo is risky|-m|pro', '-m|pro'],
  ['pi', '--api-key|secret|--thinking|off', '--thinking|off'],
])('%s %s is resumed with %s', ([agent, args, kept]) => {
  expect(flagsOf(agent, args.split('|'))).toEqual(kept.split('|'));
});

test('where words may have come apart, none of a prompt or of half a value is kept', () => {
  const kept = (line: string) => flagsOf('claude', line.split(' '), false).join(' ');
  expect(kept('--model x --verbose explain --dangerously-skip-permissions')).toBe('--model x --verbose');
  expect(kept('--model x --append-system-prompt be brief')).toBe('--model x');
});

test('flags are quoted, and only those that a resume keeps are taken from the file', () => {
  const flags = ['--model=a b', '--append-system-prompt', "it's\n$(x)", '; rm -r x'];
  expect(resumeCommand(agentOf('claude'), 'id', flags)).toBe(
    `claude --resume id --model='a b' --append-system-prompt "$(printf 'it\\047s\\012\\044\\050x\\051')"`,
  );
});
