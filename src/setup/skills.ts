import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readTextFile, replaceFile } from '../base/files/text-file.ts';
import { packagePath } from '../base/paths.ts';
import type { Report, SkillsAction } from '../cli/commands/setup.ts';
import { messageOf } from '../protocol/errors.ts';

/** Between them, these are read by Claude Code, Codex, Gemini CLI, Copilot, Cursor and OpenCode. */
const FOLDERS = ['.claude/skills', '.agents/skills'];
const FILE = 'SKILL.md';

/** `changed` is also a file that we never wrote. */
type State = 'absent' | 'current' | 'outdated' | 'changed';

interface Copy {
  name: string;
  path: string;
  shipped: string;
}

/** The last line of an installed file is a digest of the rest, so the file alone tells whether someone changed it. */
function stamped(text: string): string {
  const digest = createHash('sha256').update(text).digest('hex').slice(0, 16);
  return `${text}\n<!-- programa skill v1 ${digest} -->\n`;
}

function stateOf({ path, shipped }: Copy): State {
  // git may have changed the line endings of a project's copy.
  const text = readTextFile(path)?.text.replaceAll('\r\n', '\n');
  if (text === undefined) return 'absent';
  const body = text.replace(/\n<!-- programa skill .* -->\n$/, '');
  if (stamped(body) !== text) return 'changed';
  return body === shipped ? 'current' : 'outdated';
}

const ACTIONS: Record<SkillsAction, (copy: Copy, state: State) => string> = {
  list: (_, state) => state,
  install({ path, shipped }, state) {
    if (state === 'changed' || state === 'current') return state;
    replaceFile(path, Buffer.from(stamped(shipped)));
    return state === 'absent' ? 'installed' : 'updated';
  },
  uninstall({ path }, state) {
    if (state === 'changed' || state === 'absent') return state;
    rmSync(path);
    try {
      rmdirSync(dirname(path));
    } catch {
      // It holds files of the person's own.
    }
    return 'removed';
  },
};

function copiesIn(root: string): Copy[] {
  return readdirSync(packagePath('skills')).flatMap((name) => {
    const shipped = readFileSync(packagePath('skills', name, FILE), 'utf8');
    return FOLDERS.map((folder) => ({ name, path: join(root, folder, name, FILE), shipped }));
  });
}

export function runSkills(action: SkillsAction, inProject: boolean): Report {
  const skills = copiesIn(inProject ? process.cwd() : homedir()).map((copy) => {
    const { name, path } = copy;
    try {
      return { name, path, status: ACTIONS[action](copy, stateOf(copy)) };
    } catch (error) {
      return { name, path, status: 'failed', error: messageOf(error) };
    }
  });
  const lines = skills.map(({ path, status, error }) => `${status.padEnd(9)}  ${path}${error ? `: ${error}` : ''}`);
  if (action !== 'list' && skills.some(({ status }) => status === 'changed')) {
    lines.push(
      `A changed file is left as it is. Delete it yourself${action === 'install' ? ', and install again' : ''}.`,
    );
  }
  return { result: { skills }, text: lines.join('\n'), failed: skills.some(({ error }) => error) };
}
