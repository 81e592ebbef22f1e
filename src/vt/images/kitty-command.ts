/** The keys of kitty's graphics protocol that we act on. A number that was left out is 0. */
export type Command = Record<'a' | 'd' | 't' | 'o', string> &
  Record<(typeof NUMBERS)[number], number> & {
    /** It says nothing of an image's format, as the later chunks of one do not. */
    mayContinue: boolean;
  };

const NUMBERS = [
  'i',
  'I',
  'p',
  'q',
  'm',
  'f',
  's',
  'v',
  'x',
  'y',
  'w',
  'h',
  'X',
  'Y',
  'c',
  'r',
  'C',
  'U',
  'z',
] as const;
const MAX_NUMBER = 0xffffffff;

export function parseCommand(head: string): Command {
  const given = new Map(Array.from(head.matchAll(/([A-Za-z])=([^,;]*)/g), ([, key, value]) => [key, value]));
  const numberOf = (key: string): number => {
    const value = Math.trunc(Number(given.get(key)));
    return Math.abs(value) <= MAX_NUMBER && (value > 0 || key === 'z') ? value : 0;
  };
  const command = {
    a: given.get('a') ?? 't',
    d: given.get('d') ?? 'a',
    t: given.get('t') ?? 'd',
    o: given.get('o') ?? '',
    mayContinue: !given.has('f') && !given.has('s') && !given.has('t'),
  } as Command;
  for (const key of NUMBERS) command[key] = numberOf(key);
  return command;
}

/** `error` begins with a code, such as `EINVAL:`. A command that names no image, or asks for quiet, gets no answer. */
export function answerTo({ i, I, p, q }: Command, error?: string): string {
  if ((!i && !I) || q >= (error ? 2 : 1)) return '';
  const names = Object.entries({ i, I, p }).flatMap(([key, value]) => (value ? `${key}=${value}` : []));
  return `\x1b_G${names.join()};${error ?? 'OK'}\x1b\\`;
}
