import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { toolNameOf } from '../../src/mcp/tools/method-tools.ts';
import { publicMethods } from '../../src/protocol/methods/index.ts';
import { checkCommandLine } from '../cli/support.ts';
import { ROOT, type Sandbox, sandbox } from '../support/sandbox.ts';

const names = readdirSync(join(ROOT, 'skills'));

test.for(names)('the skill %s names only tools, params and commands that exist', (name) => {
  const text = readFileSync(join(ROOT, 'skills', name, 'SKILL.md'), 'utf8');
  expect(text).toMatch(new RegExp(`^---\nname: ${name}\ndescription: (?!.*: ).{1,1024}\n---\n`));

  const methods = publicMethods.filter(({ tool }) => tool !== false);
  const known = methods.flatMap((method) => [toolNameOf(method), ...Object.keys(method.params.shape)]);
  const named = [...text.matchAll(/`([a-z]+(?:_[a-z]+)+)`/g)].map(([, word]) => word);
  expect(named).not.toEqual([]);
  expect(named.filter((word) => ![...known, 'tool_search', 'tool_get', 'tool_call'].includes(word))).toEqual([]);

  const lines = [...text.matchAll(/(?:`|^)programa ([^`\n]+)/gm)].map(([, line]) => line);
  expect(lines).not.toEqual([]);
  for (const line of lines) checkCommandLine(line);
});

/** The statuses of the first skill's two copies. */
async function skills(box: Sandbox, words: string, { program = 'programa', cwd = box.home } = {}) {
  const { stdout } = await box.exec(program, ['--json', 'skills', ...words.split(' ')], { cwd });
  return JSON.parse(stdout)
    .skills.filter(({ name }) => name === 'programa')
    .map(({ status }) => status);
}

test("installing, updating and removing leave the person's changes alone", async (t) => {
  const box = sandbox(t);
  const [mine, ours] = ['.claude', '.agents'].map((folder) => join(box.home, folder, 'skills/programa/SKILL.md'));
  const older = join(box.home, 'older');
  for (const name of ['bin', 'dist', 'skills', 'package.json'])
    cpSync(join(ROOT, name), join(older, name), { recursive: true });
  appendFileSync(join(older, 'skills/programa/SKILL.md'), 'Old advice.\n');
  expect(await skills(box, 'install', { program: join(older, 'bin/programa') })).toEqual(['installed', 'installed']);

  const edited = readFileSync(mine, 'utf8').replace('Old advice', 'My advice');
  writeFileSync(mine, edited);
  writeFileSync(ours, readFileSync(ours, 'utf8').replaceAll('\n', '\r\n'));
  expect(await skills(box, 'list')).toEqual(['changed', 'outdated']);
  expect(await skills(box, 'install')).toEqual(['changed', 'updated']);
  expect(await skills(box, 'install')).toEqual(['changed', 'current']);
  expect(readFileSync(ours, 'utf8')).toContain(readFileSync(join(ROOT, 'skills/programa/SKILL.md'), 'utf8'));

  box.write('.agents/skills/programa/notes.md', 'mine');
  expect(await skills(box, 'uninstall')).toEqual(['changed', 'removed']);
  expect(readFileSync(mine, 'utf8')).toBe(edited);
  expect(readdirSync(join(box.home, '.agents/skills'), { recursive: true })).toEqual(['programa', 'programa/notes.md']);
});

test('--project uses this directory, and one failure does not stop the rest', async (t) => {
  const box = sandbox(t);
  const cwd = dirname(box.write('project/.claude', 'a file'));
  expect(await skills(box, 'install --project', { cwd })).toEqual(['failed', 'installed']);
  expect((await box.exec('programa', ['skills', 'install', '--project'], { cwd })).code).toBe(1);
  expect(readdirSync(join(cwd, '.agents/skills'))).toEqual(names);
  expect(await skills(box, 'list')).toEqual(['absent', 'absent']);
});
