import { basename } from 'node:path';
import { clamp } from '../../../base/geometry.ts';
import type { Settings } from '../../../protocol/settings.ts';
import type { Position } from '../../../vt/selection.ts';
import * as motions from './motions.ts';
import { after, characterAt, columnOf } from './rows.ts';
import type { ModeKeys, Viewport } from './viewport.ts';

/** What a key does to the view. `count` is 1 unless one was typed. */
export type Command = (view: Viewport, count: number) => void;

export function modeKeysFor(setting: Settings['terminal.modeKeys'], env: NodeJS.ProcessEnv): ModeKeys {
  if (setting !== 'auto') return setting;
  const [editor = ''] = (env.VISUAL || env.EDITOR || '').trim().split(/\s+-/);
  return basename(editor).includes('vi') ? 'vi' : 'emacs';
}

const by =
  (motion: motions.Motion): Command =>
  (view, count) =>
    view.move(motion, count);

/** A whole page keeps two rows in view, to read on from. */
export const pageRows = ({ height }: Viewport): number => Math.max(1, height - 2);
const halfPageRows = ({ height }: Viewport): number => Math.ceil(height / 2);

const left: Command = (view, count) =>
  view.move((text, at) => {
    if (view.isBlock) return columnOf(text, at) > 0 ? characterAt(text, at.line, at.cell - 1) : at;
    const previous = motions.previousCharacter(text, at);
    const isOnNewline = previous.line < at.line && previous.cell > 0;
    return isOnNewline && view.keys === 'vi' ? motions.previousCharacter(text, previous) : previous;
  }, count);

const right: Command = (view, count) =>
  view.move((text, at) => {
    if (view.isBlock) return columnOf(text, at) < text.cols - 1 ? after(text, at) : at;
    const next = motions.nextCharacter(text, at);
    const isOnNewline = next.line === at.line && next.cell >= text.length(at.line);
    return isOnNewline && view.keys === 'vi' ? motions.nextCharacter(text, next) : next;
  }, count);

const up: Command = (view, count) => view.moveRows(-count);
const down: Command = (view, count) => view.moveRows(count);
const scrollUp: Command = (view, count) => view.scroll(-count);
const scrollDown: Command = (view, count) => view.scroll(count);
const pageUp: Command = (view, count) => view.page(-count * pageRows(view));
const pageDown: Command = (view, count) => view.page(count * pageRows(view));
const halfPageUp: Command = (view, count) => view.page(-count * halfPageRows(view));
const halfPageDown: Command = (view, count) => view.page(count * halfPageRows(view));
const top: Command = (view) => view.moveTo({ line: view.text.outline.firstId, cell: 0 });
const select: Command = (view) => view.select();
const unselect: Command = (view) => {
  view.unselect();
  view.pattern = '';
};

const bottom: Command = (view) => {
  const end = motions.lineEnd(view.text, { line: view.text.outline.lastId, cell: 0 });
  view.setTop(end);
  view.moveTo(end);
};

const lineEnd: Command = (view) => {
  view.move(motions.lineEnd);
  view.stickToEnd();
};

const toggleBlock: Command = (view) => {
  view.isBlock = !view.isBlock;
  if (view.isBlock && view.mark?.unit !== 'cell' && view.mark?.unit !== 'gap') view.select();
};

const otherEnd: Command = (view) => {
  const { mark, cursor } = view;
  if (!mark) return;
  view.mark = { ...mark, anchor: cursor };
  view.moveTo(mark.anchor);
};

function rowInView(pick: (rowCount: number, count: number) => number): Command {
  return (view, count) => {
    const { rows } = view;
    view.moveTo(rows[clamp(pick(rows.length, count), 0, rows.length - 1)] as Position);
  };
}

/** A prompt that was out of view comes to the top, with its command's output below it. */
function toPrompt(step: motions.Step): Command {
  return (view, count) => {
    const { top: before } = view;
    view.move(motions.prompt(step), count);
    if (view.top !== before) view.setTop(view.cursor);
  };
}

const COMMON: Record<string, Command> = {
  Left: left,
  Right: right,
  Up: up,
  Down: down,
  Home: by(motions.lineStart),
  End: lineEnd,
  PPage: pageUp,
  NPage: pageDown,
  'C-Up': scrollUp,
  'C-Down': scrollDown,
  '[': toPrompt(-1),
  ']': toPrompt(1),
};

export const COMMANDS: Record<ModeKeys, Record<string, Command>> = {
  vi: {
    ...COMMON,
    h: left,
    BSpace: left,
    j: down,
    k: up,
    l: right,
    w: by(motions.word.next),
    b: by(motions.word.previous),
    e: by(motions.word.end),
    W: by(motions.bigWord.next),
    B: by(motions.bigWord.previous),
    E: by(motions.bigWord.end),
    0: by(motions.lineStart),
    '^': by(motions.lineText),
    $: lineEnd,
    g: top,
    G: bottom,
    H: rowInView((_rowCount, count) => count - 1),
    M: rowInView((rowCount) => Math.floor((rowCount - 1) / 2)),
    L: rowInView((rowCount, count) => rowCount - count),
    '{': by(motions.paragraph(-1)),
    '}': by(motions.paragraph(1)),
    '%': (view) => view.move(motions.matchingBracket),
    'C-b': pageUp,
    'C-f': pageDown,
    'C-u': halfPageUp,
    'C-d': halfPageDown,
    'C-y': scrollUp,
    'C-e': scrollDown,
    Space: select,
    V: (view) => view.select('lines'),
    v: toggleBlock,
    'C-v': toggleBlock,
    o: otherEnd,
    Escape: unselect,
  },
  emacs: {
    ...COMMON,
    'C-b': left,
    'C-n': down,
    'C-p': up,
    'C-f': right,
    'M-f': by(motions.word.pastEnd),
    'M-b': by(motions.word.previous),
    'C-a': by(motions.lineStart),
    'M-m': by(motions.lineText),
    'C-e': lineEnd,
    'M-<': top,
    'M->': bottom,
    'M-{': by(motions.paragraph(-1)),
    'M-}': by(motions.paragraph(1)),
    'M-v': pageUp,
    'C-v': pageDown,
    Space: pageDown,
    'M-Up': halfPageUp,
    'M-Down': halfPageDown,
    'C-Space': select,
    R: toggleBlock,
    'C-g': unselect,
  },
};
