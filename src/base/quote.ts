const PLAIN_WORD = /^[\w./:@+,-]+$/;

/** One word that bash, zsh, fish and dash all read alike. fish gives a backslash meaning even within single quotes. */
export function quote(text: string): string {
  if (PLAIN_WORD.test(text)) return text;
  if (!text) return "''";
  return text.replace(/(['\\])|[^'\\]+/g, (run, special?: string) => (special ? `\\${special}` : `'${run}'`));
}
