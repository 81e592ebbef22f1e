import stringWidth from 'string-width';
import type { StyledText } from '../../../../protocol/client-events.ts';
import { safeText } from '../../../../vt/safe-text.ts';

/* tmux's styles, like `#[fg=colour4,bold]`. What only a whole status line could use, such as `align`, is passed over. */

export type Style = Omit<StyledText, 'text'>;

const COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const ATTRIBUTES = ['bold', 'dim', 'italics', 'underscore', 'reverse'] as const;

function colourOf(word: string): string | number | undefined {
  if (/^#[\da-f]{6}$/.test(word)) return word;
  const number = Number(/^(?:colou?r)?(\d+)$/.exec(word)?.[1]);
  if (number < 256) return number;
  const index = COLOURS.indexOf(word.replace(/^bright/, ''));
  return index < 0 ? undefined : index + (word.startsWith('bright') ? 8 : 0);
}

/** `base` is what `default` goes back to. */
export function withStyle(style: Style, written: string, base: Style = style): Style {
  let next = { ...style };
  for (const word of written.toLowerCase().split(/[\s,]+/)) {
    const [, side, colour = ''] = /^([fb]g)=(.*)$/.exec(word) ?? [];
    const attribute = ATTRIBUTES.find((name) => name === word.replace(/^no/, '').replace(/^bright$/, 'bold'));
    if (side === 'fg' || side === 'bg') next[side] = colour === 'default' ? base[side] : colourOf(colour);
    else if (word === 'default') next = { ...base };
    else if (word === 'none') next = { fg: next.fg, bg: next.bg };
    else if (attribute) next[attribute] = !word.startsWith('no');
  }
  return next;
}

/** Cuts an expanded format at its styles. It ends after `width` cells. */
export function styledText(text: string, base: Style, width: number): StyledText[] {
  const runs: StyledText[] = [];
  let style = base;
  let room = width;
  for (const [token, written] of text.matchAll(/##|#\[([^\]]*)\]|#|[^#]+/g)) {
    if (written !== undefined) style = withStyle(style, written, base);
    if (written !== undefined || room < 0) continue;
    let kept = '';
    for (const character of safeText(token === '##' ? '#' : token)) {
      room -= stringWidth(character);
      if (room < 0) break;
      kept += character;
    }
    if (kept) runs.push({ ...style, text: kept });
  }
  return runs;
}

export const withoutStyles = (text: string): string => text.replace(/#\[[^\]]*\]/g, '');
