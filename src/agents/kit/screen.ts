/* Reading an agent's dialogs and replies off its screen. */

export interface Choice {
  label: string;
  /** What the dialog says under or beside the label. */
  detail?: string;
  /** The keys that pick it at once, named as in tmux. Without them the pointer is moved there, and Enter pressed. */
  keys?: string[];
  /** It takes the person's own words. */
  isTyped?: boolean;
}

export interface Menu {
  /** The index of its first line. */
  start: number;
  choices: Choice[];
  /** The choice that Enter would pick. */
  pointer?: number;
  /** Its choices are side by side. */
  isRow?: boolean;
}

export interface Screen {
  /** Without borders and scroll bars. */
  lines: string[];
  /** Text has filled it, so the start of a dialog may have scrolled away. */
  isFull: boolean;
  /** The background of one character of a line, as a number that is only good for comparing. */
  backgroundAt(line: number, index: number): number;
}

/** How an agent draws its dialogs and replies, and how its dialogs are answered. */
export interface Conversation {
  /** The line above a dialog's words. With a group `own`, it is their first line. */
  top?: RegExp;
  /**
   * The first of these to match the dialog's words has what is asked as its group, such as the command. A group that
   * begins where the words do is whole only if `top` is on the screen.
   */
  gists?: RegExp[];
  /** The glyphs that point at a choice. */
  pointers?: string;
  /** Pressing a choice's number picks it. */
  takesNumbers?: boolean;
  /** The label of the choice that takes the person's own words. */
  typed?: RegExp;
  /** The key that opens that choice's field, if pointing at it does not. */
  opensField?: string;
  /** For dialogs that are no list. */
  menu?(screen: Screen): Menu | undefined;
  /** It has left out a part of what it asks. */
  shortened?: RegExp;
  /** After a refusal, the dialog that only asks for a reason. Enter skips it. */
  asksWhy?: RegExp;
  /** It ignores keys for this long after a dialog has opened. */
  deafMs?: number;
  /** The last match above its input box has its reply as a group. */
  reply?: RegExp;
}

export interface Dialog extends Menu {
  /** All that stands above its choices. */
  words: string;
  gist: string;
  /** A part of the gist is not on the screen. */
  isCut: boolean;
}

const POINTERS = '❯›→>●';
/** The lines that a dialog's keys and an agent's status take under the choices. */
const MAX_LINES_BELOW = 9;
const MAX_LINES_PER_CHOICE = 8;
const RULE = /^[\s─╌━▄▀╭╮╰╯]*$/;
const NUMBERED = /^(\s*)(\d+)\.\s+(?=\S)/;
const YES_OR_NO = /(?:[[(]y(?:es)?\/no?[\])]|\(Y\)es\/\(N\)o.*\])[\s:?]*$/i;

export const withoutFrame = (line: string): string =>
  line.replace(/^[ │┃]*[│┃]/, (frame) => ' '.repeat(frame.length)).replace(/(?<![ │┃█])[ │┃█]+$/, '');

const indentOf = (line: string): number => line.search(/\S/);

export function dedented(text: string): string {
  const lines = text.split('\n');
  const indent = Math.min(...lines.filter(Boolean).map(indentOf));
  return lines
    .map((line) => line.slice(indent))
    .join('\n')
    .trim();
}

/** The lines on which the choices start, counted from the one that is numbered 1. */
function numberedRows(lines: string[]): number[] {
  const numberAt = (y: number): number => Number(NUMBERED.exec(lines[y] ?? '')?.[2]);
  const first = lines.findLastIndex((_, y) => numberAt(y) === 1);
  const rows = first < 0 ? [] : [first];
  for (let y = first + 1; y <= (rows.at(-1) ?? -Infinity) + MAX_LINES_PER_CHOICE; y++) {
    if (numberAt(y) === rows.length + 1) rows.push(y);
  }
  return rows;
}

/** The lines that are level with the pointer's label, with no blank one between. */
function plainRows(lines: string[], pointed: number): number[] {
  const isLevel = (y: number): boolean => indentOf(lines[y] ?? '') === indentOf(lines[pointed] ?? '');
  const rows = [pointed];
  for (let y = pointed - 1; isLevel(y); y--) rows.unshift(y);
  for (let y = pointed + 1; isLevel(y); y++) rows.push(y);
  return rows;
}

/** Choices one below the other. `needsPointer` is false for an agent that points by colour alone. */
export function listIn({ lines: drawn }: Screen, style: Conversation, needsPointer = true): Menu | undefined {
  const pointer = new RegExp(`^ *[${style.pointers ?? POINTERS}] +(?=\\S)`);
  const pointed = needsPointer ? drawn.findLastIndex((line) => pointer.test(line)) : -1;
  const lines = drawn.map((line, y) =>
    y === pointed ? line.replace(pointer, ({ length }) => ' '.repeat(length)) : line,
  );
  const isNumbered = !needsPointer || NUMBERED.test(lines[pointed] ?? '');
  // A program that we do not know may have anything after such a glyph, as a prompt does.
  const rows = isNumbered ? numberedRows(lines) : pointed >= 0 && style.pointers ? plainRows(lines, pointed) : [];
  const [start = 0, last = 0] = [rows[0], rows.at(-1)];
  if (rows.length < 2 || (needsPointer && !rows.includes(pointed))) return undefined;
  if (lines.slice(last + 1).filter(Boolean).length > MAX_LINES_BELOW) return undefined;

  const texts = rows.map((y) => {
    const own = lines[y] as string;
    const end = lines.findIndex(
      (line, below) => below > y && (rows.includes(below) || indentOf(line) <= indentOf(own)),
    );
    return [...own.replace(NUMBERED, '').trim().split(/ {2,}/), ...lines.slice(y + 1, end < 0 ? undefined : end)];
  });
  // Under the choices of a question stand their descriptions. Elsewhere a second line is the rest of the first.
  const isQuestion = texts.some(([label = '']) => style.typed?.test(label));
  const choices = texts.map((parts, index): Choice => {
    const [label = '', ...rest] = parts.map((part) => part.trim());
    const text = isQuestion ? { label, detail: rest.join(' ') || undefined } : { label: [label, ...rest].join(' ') };
    const isTyped = style.typed?.test(label) || undefined;
    const byNumber = isNumbered && style.takesNumbers && index < 9 && !(isTyped && needsPointer);
    const keys = /\(esc\b[^)]*\)$/i.test(text.label) ? ['Escape'] : byNumber ? [String(index + 1)] : undefined;
    return { ...text, keys, isTyped };
  });
  return { start, choices, pointer: needsPointer ? rows.indexOf(pointed) : undefined };
}

/** A last line such as `Continue? [y/N]`. */
function yesOrNo({ lines }: Screen): Menu | undefined {
  if (!YES_OR_NO.test(lines.at(-1) ?? '')) return undefined;
  const choices = ['Yes', 'No'].map((label) => ({ label, keys: [label.charAt(0).toLowerCase(), 'Enter'] }));
  return { start: lines.length, choices };
}

/** The dialog at the bottom of the screen, if there is one. */
export function dialogOn(screen: Screen, style: Conversation = {}): Dialog | undefined {
  const menu = style.menu?.(screen) ?? listIn(screen, style) ?? yesOrNo(screen);
  if (!menu) return undefined;
  const above = screen.lines.slice(0, menu.start);
  const lastWords = above.findLastIndex(Boolean);
  const top = style.top
    ? above.findLastIndex((line) => style.top?.test(line))
    : above.findLastIndex((line, y) => y < lastWords && !line);
  const own = above.slice(style.top?.exec(above[top] ?? '')?.groups?.own ? top : top + 1);
  const words = dedented(own.join('\n'));
  const found = style.gists?.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  const gist = dedented(found ?? own.filter((line) => !RULE.test(line)).join('\n'));
  const lacksStart = top < 0 && screen.isFull && (!found || words.startsWith(found));
  const isCut = lacksStart || !!style.shortened?.test(gist);
  return { ...menu, words, gist, isCut };
}

const LASTING = /\b(always|again|all|auto|remember|session|parent|switch|bypass)\b/i;
const MEANINGS = {
  yes: /^(yes|allow|approve|trust|run|proceed|confirm)\b/i,
  no: /^(no|deny|reject|skip|cancel|don't|do not)\b/i,
};

/** The index of the choice that says so for this once, or -1. */
export const choiceMeaning = (meaning: 'yes' | 'no', choices: Pick<Choice, 'label'>[]): number =>
  choices.findIndex(({ label }) => MEANINGS[meaning].test(label) && !LASTING.test(label));

/** For a reply that starts with a mark, and goes on level with its first word. `end` starts a line that is no part of it. */
export function markedReply(mark: string, indent: number, end = '$'): RegExp {
  return new RegExp(`^${mark} (.*(?:\\n\\n? {${indent}}(?!${end}).+)*)`, 'gm');
}

/** For any other program: all that follows a line that was typed at its prompt. */
const AFTER_PROMPT = /$(?<=^[\w-]*[>❯›»] \S.*)((?:\n(?![\w-]*[>❯›»](?: |$)).*)*)/gm;

/** `tidy` is given the reply's rows as they are indented on the screen. */
export function replyIn(
  lines: string[],
  { reply = AFTER_PROMPT }: Conversation = {},
  tidy = dedented,
): string | undefined {
  const found = [...lines.join('\n').matchAll(reply)].at(-1);
  if (!found?.[1]) return undefined;
  const markWidth = found[0].slice(0, found[0].indexOf(found[1])).replace(/^[\s\S]*\n|\p{M}/gu, '').length;
  return tidy(' '.repeat(markWidth) + found[1]);
}
