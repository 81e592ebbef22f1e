import { counted } from '../../../base/wording/counted.ts';
import type { InboxEntry } from '../../../protocol/client-events.ts';
import { keyLabel } from '../../core/components/key-hints.tsx';
import { gap, type Span, spread, styled, widthOf } from '../../core/components/spans.ts';
import { type Line, type Look, slabRow } from './parts.ts';

/* What stands above and below the list and the page. */

type Hint = [key: string, label: string];

export function titleBar(entries: InboxEntry[], { theme, width, hit }: Look): Line {
  const left = [
    { text: ' Inbox', bold: true },
    { text: `  ${counted(entries.length, 'agent')}`, color: theme.muted },
  ];
  const close = { text: ` ${theme.glyphs.close} `, color: theme.muted, hit: hit({ name: 'q' }) };
  return styled(spread(left, [close], width, theme, theme.panel), { background: theme.panel });
}

function actionsOn({ task }: InboxEntry): Hint[] {
  const onTask: Hint[] = [
    ['L', 'Land'],
    ['D', 'Drop'],
  ];
  return [['r', 'Reply'], ['v', 'Review'], ...(task ? onTask : []), ['Enter', 'Open']];
}

/** As many of the keys as fit. A click on one presses it. */
export function keyBar(entry: InboxEntry | undefined, { theme, width, hit }: Look): Line {
  const count = entry?.question?.choices.length ?? 0;
  const answers: Hint[] = count > 0 ? [[`1-${Math.min(count, 9)} y n`, 'answer']] : [];
  const marks: Hint[] = entry?.group === 'finished' ? [['m', 'mark seen']] : [];
  const hints: Hint[] = entry ? [...answers, ...actionsOn(entry), ...marks, ['Up Down', 'move']] : [];
  const spans = ([name, label]: Hint): Span[] =>
    styled(
      [
        { text: ` ${keyLabel(name, theme.ascii)}`, color: theme.accent },
        { text: ` ${label.toLowerCase()} `, color: theme.muted },
      ],
      { hit: hit({ name }) },
    );
  const close = spans(['Escape', 'close']);
  while (hints.length > 0 && widthOf([...hints.flatMap(spans), ...close]) > width) hints.pop();
  return styled(spread(hints.flatMap(spans), close, width, theme, theme.panel), { background: theme.panel });
}

export const actionButtons = (entry: InboxEntry, look: Look): Line[] =>
  slabRow(
    actionsOn(entry).map(([key, label]) => [label, key]),
    look,
  );

export function pagingButtons(place: number, count: number, look: Look): Line[] {
  const { moreLeft, moreRight } = look.theme.glyphs;
  const width = Math.floor(look.width / 3);
  const [back, next] = [`${moreLeft} Inbox`, `Next ${moreRight}`].map((label, side) =>
    slabRow([[label, side ? 'Down' : 'Left']], { ...look, width }),
  ) as [Line[], Line[]];
  const words = `${place} of ${count}`;
  const room = look.width - 2 * width + 1;
  const middle = [
    gap((room - words.length) >> 1),
    { text: words, color: look.theme.muted },
    gap((room - words.length + 1) >> 1),
  ];
  return back.map((line, y) => [...line, ...(y === 1 ? middle : [gap(room)]), ...(next[y] as Line)]);
}

export function listButtons(scrolls: boolean, look: Look): Line[] {
  const { moreAbove, moreBelow } = look.theme.glyphs;
  const arrows: Hint[] = [
    [moreAbove, 'PPage'],
    [moreBelow, 'NPage'],
  ];
  return slabRow([...(scrolls ? arrows : []), ['Close', 'q']], look);
}
