/* A `$NAME` is looked up whenever its command runs. Taken from the importing shell, it would keep today's value for good. */

/** No text has this code point. It stands for `$` while a command is quoted again, and the brace brings double quotes. */
const MARK = '\ufdd0';
const MARKED = /\ufdd0\{(\w+)\}/g;

export const marked = (name: string): string => `${MARK}{${name}}`;

export const withReferences = (text: string): string => text.replaceAll(MARK, '$');

/** For what is needed now: a setting, or a file to read. */
export const withValues = (text: string): string => text.replace(MARKED, (_, name: string) => process.env[name] ?? '');
