export const MAX_TASKS_AT_ONCE = 8;

export const COMMAND_NAMES = ['setup', 'check', 'teardown'] as const;

/** The shell commands in a repository's `programa.json`. */
export type RepoCommands = Partial<Record<(typeof COMMAND_NAMES)[number], string>>;

/** The data of an `untrusted` error: what to show the person, and to pass to `task.trust` if they agree. */
export type Untrusted = { repo: string; commands: RepoCommands };

/** For a person to read before they trust them, so nothing in them is hidden: `setup: npm ci`. */
export function commandLines(commands: RepoCommands): string[] {
  const spell = (hidden: string): string => `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  return COMMAND_NAMES.flatMap((name) =>
    (commands[name]?.trim().split('\n') ?? []).map(
      (line, at) =>
        `${at === 0 ? `${name}:` : ''}`.padEnd(name.length + 2) + line.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, spell),
    ),
  );
}

const MAX_SLUG_WORDS = 5;
const MAX_SLUG_LENGTH = 40;
const FILLERS = new Set('a an the please to of in on for and that this it is so with can you'.split(' '));

/** `fix-flaky-login-test`, from "Fix the flaky login test". */
export function slugOf(prompt: string): string {
  const [sentence = ''] = /[\p{L}\p{N}].*?(?=\P{N}[.?!]\s|$).?/mu.exec(prompt) ?? [];
  const all =
    sentence
      .slice(0, 1000)
      .normalize()
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const telling = all.filter((word) => !FILLERS.has(word));
  const words = (telling.length > 0 ? telling : all).slice(0, MAX_SLUG_WORDS);
  while (words.length > 1 && words.join('-').length > MAX_SLUG_LENGTH) words.pop();
  return [...words.join('-')].slice(0, MAX_SLUG_LENGTH).join('') || 'task';
}

/** The first name that is free: `nameOf(1)`, `nameOf(2)` and so on. Git keeps `a` and `a/b` from both existing. */
export function freeBranch(nameOf: (number: number) => string, taken: string[]): string {
  for (let number = 1; ; number++) {
    const name = nameOf(number);
    if (!taken.some((other) => other === name || other.startsWith(`${name}/`))) return name;
  }
}

/** `fix`, then `fix-2`. */
export const numbered =
  (name: string) =>
  (number: number): string =>
    number === 1 ? name : `${name}-${number}`;
