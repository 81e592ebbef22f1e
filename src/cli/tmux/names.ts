import { matchesGlob } from '../../protocol/tmux/glob.ts';

/** The one item that has this name, else the one whose name starts with it, else the one that it matches as a glob. */
export function findByName<Item>(items: Item[], nameOf: (item: Item) => string, wanted: string): Item | undefined {
  const tests = wanted.startsWith('=')
    ? [(name: string) => name === wanted.slice(1)]
    : [
        (name: string) => name === wanted,
        (name: string) => name.startsWith(wanted),
        (name: string) => matchesGlob(wanted, name),
      ];
  for (const test of tests) {
    const matches = items.filter((item) => test(nameOf(item)));
    if (matches.length) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

/** `.` and `:` separate the parts of a target, so a session's name cannot hold them. */
export const sessionName = (name: string): string => name.trim().replace(/[.:]/g, '_');
