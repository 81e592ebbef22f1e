import { expect, test } from 'vitest';
import { agentOf, PROVIDERS } from '../../../../src/agents/index.ts';
import { choiceMeaning, dialogOn, replyIn } from '../../../../src/agents/kit/screen.ts';
import { Classifier } from '../../../../src/server/features/agents/detection/classify.ts';
import { Manifests } from '../../../../src/server/features/agents/detection/manifests.ts';
import { sampleOf } from '../../../../src/server/features/agents/detection/sample.ts';
import { screenOf } from '../../../../src/server/features/agents/inbox/questions.ts';
import { drawing, screensOf } from '../../../agents/support/screens.ts';
import { open } from '../../../vt/support.ts';

const having = (name: string) => PROVIDERS.filter((agent) => screensOf(agent)[name]);

function replayed(agent: string, name: string) {
  const { cols, rows } = screensOf(agent)[name].size;
  const { vt } = open(cols, rows);
  vt.write(drawing(agent, name));
  return vt;
}

function dialogOf(agent: string, name: string) {
  const dialog = dialogOn(screenOf(replayed(agent, name)), agentOf(agent).conversation);
  const [yes, no] = (['yes', 'no'] as const).map((meaning) => dialog.choices[choiceMeaning(meaning, dialog.choices)]);
  return { ...dialog, yes: yes?.label, no: no?.label };
}

test.for(having('permission'))("%s's real permission dialog gives the command, a yes for once, and a no", (agent) => {
  expect(dialogOf(agent, 'permission')).toMatchObject({
    gist: 'touch refused.txt',
    isCut: false,
    yes: expect.stringMatching(/^(Yes|Yes, proceed \(y\)|Yes, allow once|Allow once|Approve)$/),
    no: expect.stringMatching(/^(No|Deny|Reject)/),
  });
});

test.for(having('question'))("%s's real question gives its words and choices", (agent) => {
  expect(dialogOf(agent, 'question')).toMatchObject({
    gist: 'Which colour?',
    choices: [{ label: 'Red' }, { label: 'Blue' }, { isTyped: true }],
    yes: undefined,
  });
});

test.for(having('trust'))("%s's real dialog about a folder is not answered with more trust than asked", (agent) => {
  const { gist, yes } = dialogOf(agent, 'trust');
  expect(gist).toMatch(/trust/i);
  expect(yes).toMatch(/^(Yes|Yes, I trust this folder|Trust|Trust and continue|Trust folder \(repo\))$/);
});

test.for([
  ['claude', ' echo\n Do you want to create it?\n╌╌╌\n\n Do you want to proceed?\n ❯ 1. Yes\n   2. No'],
  ['qwen', "     echo the end\n\n   Allow execution of: 'echo'?\n\n   › 1. Yes, allow once\n     2. No"],
])("a command whose start has left %s's screen counts as cut", ([agent, text]) => {
  const screen = { lines: text.split('\n'), isFull: true, backgroundAt: () => 0 };
  expect(dialogOn(screen, agentOf(agent).conversation)).toMatchObject({ isCut: true });
});

test.for(having('done'))("%s's real reply is read", async (agent) => {
  const vt = replayed(agent, 'done');
  const manifests = new Manifests();
  const { box } = await new Classifier(manifests, manifests.get(agent)).read(sampleOf(vt, ''));
  expect(replyIn(screenOf(vt).lines.slice(0, box.firstLine), agentOf(agent).conversation)).toBe('All is well.');
});

test.for([
  [
    'Done.\n\nDeploy to production? [y/N] ',
    { gist: 'Deploy to production? [y/N]', choices: [{ keys: ['y', 'Enter'] }, {}] },
  ],
  ['Pick one\n  1. a\n> 2. b', { gist: 'Pick one', pointer: 1, choices: [{ label: 'a' }, { label: 'b' }] }],
  ['My plan:\n1. a\n2. b', undefined],
  ['> ls\n  a\n  b', undefined],
] as const)('a program that is not known shows %j', ([text, expected]) => {
  const dialog = dialogOn({ lines: text.trimEnd().split('\n'), isFull: false, backgroundAt: () => 0 });
  if (expected) expect(dialog).toMatchObject(expected);
  else expect(dialog).toBeUndefined();
});

test("an unknown program's reply is what follows the last line that was typed at its prompt", () => {
  expect(replyIn(['ask> one', 'First', 'ask> two', '', 'Second', '', '  and more', 'ask>'])).toBe(
    'Second\n\n  and more',
  );
  expect(replyIn(['> one', 'First', '> two'])).toBeUndefined();
});
