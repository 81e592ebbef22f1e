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
