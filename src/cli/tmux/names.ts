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

/** As fnmatch without flags: `*` crosses `/`, which path globs do not allow. */
export function matchesGlob(glob: string, text: string): boolean {
  const source = glob.replace(/\*+|\[([!^]?)(.[^\]]*)\]|\\?(.)/gsu, (token, negated, members, character) => {
    if (members) return `[${negated && '^'}${members.replace(/[\\[\]]/g, '\\$&')}]`;
    if (!character) return '.*';
    return token === '?' ? '.' : `\\u{${character.codePointAt(0).toString(16)}}`;
  });
  try {
    return new RegExp(`^${source}$`, 'su').test(text);
  } catch {
    // A range that runs backwards, like [z-a], matches nothing.
    return false;
  }
}

/** `.` and `:` separate the parts of a target, so a session's name cannot hold them. */
export const sessionName = (name: string): string => name.trim().replace(/[.:]/g, '_');
