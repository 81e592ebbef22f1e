/* A `$NAME` is looked up whenever its command runs. Taken from the importing shell, it would keep today's value for good. */

/** It stands for `$` while a command is quoted again, and its brace gets the word double quotes. */
const MARK = '\ue000';
const MARKED = /\ue000\{(\w+)\}/g;

export const marked = (name: string): string => `${MARK}{${name}}`;

export const withReferences = (text: string): string => text.replaceAll(MARK, '$');

/** For what is needed now: a setting, or a file to read. */
export const withValues = (text: string): string => text.replace(MARKED, (_, name: string) => process.env[name] ?? '');
