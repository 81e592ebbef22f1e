import { clamp } from '../../../base/geometry.ts';
import { parseTmuxKey } from '../../../vt/input/key-names.ts';
import { keyPressOf } from '../../core/ink/keys.ts';
import type { CopyView } from '../copy/copy-keys.ts';
import type { ModeKeys } from '../copy/viewport.ts';

/* The commands of `send-keys -X`. Most are what some key does already. */

const VI_KEYS: Record<string, string> = {
  'cursor-left': 'h',
  'cursor-down': 'j',
  'cursor-up': 'k',
  'cursor-right': 'l',
  'next-word': 'w',
  'next-word-end': 'e',
  'previous-word': 'b',
  'next-space': 'W',
  'next-space-end': 'E',
  'previous-space': 'B',
  'start-of-line': '0',
  'back-to-indentation': '^',
  'end-of-line': '$',
  'history-top': 'g',
  'history-bottom': 'G',
  'top-line': 'H',
  'middle-line': 'M',
  'bottom-line': 'L',
  'previous-paragraph': '{',
  'next-paragraph': '}',
  'next-matching-bracket': '%',
  'previous-prompt': '[',
  'next-prompt': ']',
  'page-up': 'C-b',
  'page-down': 'C-f',
  'halfpage-up': 'C-u',
  'halfpage-down': 'C-d',
  'scroll-up': 'C-y',
  'scroll-down': 'C-e',
  'begin-selection': 'Space',
  'select-line': 'V',
  'rectangle-toggle': 'v',
  'other-end': 'o',
  'clear-selection': 'Escape',
  'search-again': 'n',
  'search-reverse': 'N',
  'jump-again': ';',
  'jump-reverse': ',',
  'refresh-from-pane': 'r',
  cancel: 'q',
};

const JUMP_KEYS: Record<string, string> = {
  'jump-forward': 'f',
  'jump-backward': 'F',
  'jump-to-forward': 't',
  'jump-to-backward': 'T',
};

const SEARCH = /^search-(forward|backward)(-text|-incremental)?$/;
const COPY = /^copy-(?:selection|pipe|(?:pipe-)?(line|end-of-line))(-and-cancel|-no-clear)?$/;

/** Undefined if there is no such command. What it returns gives the text that was copied, if any. */
export function copyCommand(
  name: string,
  argument = '',
  count = 1,
): ((view: CopyView) => Promise<string | undefined>) | undefined {
  const copy = COPY.exec(name);
  if (copy) return (view) => copyPart(view, copy[1], copy[2]);
  const move = moveCommand(name, argument, count);
  return move && (async (view) => void (await move(view)));
}

function moveCommand(name: string, argument: string, count: number): ((view: CopyView) => unknown) | undefined {
  const press = (view: CopyView, key: string, keys: ModeKeys = 'vi'): unknown => view.copyKeys.run(keys, key, count);
  const key = Object.hasOwn(VI_KEYS, name) && VI_KEYS[name];
  const jumpKey = Object.hasOwn(JUMP_KEYS, name) && JUMP_KEYS[name];
  const search = SEARCH.exec(name);
  if (name === 'next-word-end')
    return (view) => (view.port.keys === 'emacs' ? press(view, 'M-f', 'emacs') : press(view, 'e'));
  if (key) return (view) => press(view, key);
  if (jumpKey) {
    return (view) => {
      press(view, jumpKey);
      return argument && view.copyKeys.press('vi', { name: argument, text: argument });
    };
  }
  if (search) return (view) => view.search.start(argument, !search[2], search[1] === 'backward', count);
  if (name === 'press') return (view) => pressWord(view, argument);
  if (name === 'select-word') return (view) => view.change((port) => port.select('path'));
  if (name === 'rectangle-on' || name === 'rectangle-off')
    return (view) => view.port.isBlock !== (name === 'rectangle-on') && press(view, 'v');
  if (name === 'goto-line') return (view) => scrollBackTo(view, Number.parseInt(argument, 10) || 0);
  return undefined;
}

/** A word of `send-keys`: a key's name, or else text. */
async function pressWord(view: CopyView, word: string): Promise<void> {
  const named = parseTmuxKey(word);
  const keys = named ? [keyPressOf(named)] : [...word].map((text) => ({ name: text, text }));
  for (const key of keys) if (view.port.keys && !view.isClosed) await view.copyKeys.press(view.port.keys, key);
}

/** tmux counts the lines that the view is scrolled back. */
function scrollBackTo(view: CopyView, lines: number): Promise<void> {
  return view.change((port) => {
    const { screenTop, firstId } = port.text.outline;
    port.setTop({ line: clamp(screenTop.line - lines, firstId, screenTop.line), cell: 0 });
    port.scroll(0);
  });
}

async function copyPart(view: CopyView, part?: string, ending?: string): Promise<string | undefined> {
  const { cursor } = view.port;
  if (part) await view.change((port) => port.select(part === 'line' ? 'line' : undefined));
  if (part === 'end-of-line') await view.copyKeys.run('vi', '$', 1);
  const text = await view.copySelection();
  if (ending === '-and-cancel') view.close();
  else if (ending !== '-no-clear') await view.change((port) => port.unselect());
  if (part && !view.isClosed) await view.change((port) => port.moveTo(cursor));
  return text;
}
