import type { InboxEntry } from '../../../protocol/client-events.ts';
import { emptyCells, WIDE_TAIL } from '../../../vt/cells.ts';
import { PLAIN } from '../../../vt/style.ts';
import { addText, wrapWords } from '../../core/cells/lines.ts';
import { logoOf } from '../../core/components/agent-look.ts';
import { fitted, gap, type Span, styled, widthOf } from '../../core/components/spans.ts';
import type { Theme } from '../../core/theme.ts';

/* What the list and the page are both made of. */

export type Line = Span[];

/** What a click does. Keys lead to the same commands. */
export type Command = { name: string } | { name: 'select'; surfaceId: string };
export type Clickable = (command: Command) => Span['hit'];

/** How to draw. `touch`: targets are for a thumb. */
export interface Look {
  theme: Theme;
  width: number;
  touch: boolean;
  hit: Clickable;
}

/** Nothing is left out: a character that could steer a terminal is spelt out. */
export function wrapped(text: string, width: number): string[] {
  return text
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => wrapWords(addText(emptyCells(), line, PLAIN), width))
    .map(({ glyphs }) => glyphs.join(WIDE_TAIL));
}

export const filled = (line: Line, width: number): Line => [...line, gap(width - widthOf(line))];

export function centred(line: Line, width: number): Line {
  return filled([gap((width - widthOf(line)) >> 1), ...line], width);
}

export const logo = ({ agent }: InboxEntry, theme: Theme): Span =>
  logoOf(agent, theme) ?? { text: theme.glyphs.terminal, color: theme.muted };

export function changesOf({ task }: InboxEntry, theme: Theme): Span[] {
  if (!task || task.additions + task.deletions === 0) return [];
  return [
    { text: `+${task.additions}`, color: theme.success },
    { text: ` ${theme.ascii ? '-' : '−'}${task.deletions}`, color: theme.danger },
  ];
}

/** A button for a thumb: its lines, and an edge above and below that can be hit too. */
export function slab(lines: Line[], look: Look, command: Command, background = look.theme.raised): Line[] {
  const { theme, width } = look;
  const { rule, divider, topLeft, topRight, bottomLeft, bottomRight } = theme.glyphs;
  const inner = Math.max(0, width - 2);
  const isSolid = theme.blends && !theme.ascii;
  const edge = (half: string, left: string, right: string): Line => [
    isSolid
      ? { text: half.repeat(width), color: background }
      : { text: left + rule.repeat(inner) + right, color: theme.faint },
  ];
  const side = isSolid ? gap() : { text: divider, color: theme.faint };
  const middle = lines.map((line) =>
    styled([side, ...filled(fitted(line, inner, theme, background), inner), side], isSolid ? { background } : {}),
  );
  const hit = look.hit(command);
  return [edge('▄', topLeft, topRight), ...middle, edge('▀', bottomLeft, bottomRight)].map((line) =>
    styled(line, { hit }),
  );
}

/** Buttons of one width, side by side. */
export function slabRow(buttons: [label: string, command: string][], look: Look): Line[] {
  const room = look.width - 1;
  const slabs = buttons.map(([text, name], index) => {
    const edgeAt = (at: number): number => Math.round((room * at) / buttons.length);
    const width = Math.max(2, edgeAt(index + 1) - edgeAt(index) - 1);
    return slab([centred([{ text }], width - 2)], { ...look, width }, { name });
  });
  return [0, 1, 2].map((y) => slabs.flatMap((lines) => [gap(), ...(lines[y] as Line)]));
}
