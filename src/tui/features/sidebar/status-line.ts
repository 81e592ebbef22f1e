import type { StyledText } from '../../../protocol/client-events.ts';
import type { App } from '../../core/app.ts';
import { gap, type Span, sliceSpans, widthOf } from '../../core/components/spans.ts';
import type { InkColor } from '../../core/theme.ts';

/* The parts of tmux's status line that the person has set. */

/** The share of the sidebar's height that each side may fill. */
const MAX_SHARE = 0.125;

const inkColor = (color: StyledText['fg']): InkColor => (typeof color === 'number' ? `ansi256(${color})` : color);

export const statusSpans = (runs: StyledText[] = []): Span[] =>
  runs.map(({ text, fg, bg, bold, dim, italics, underscore, reverse }) => ({
    ...{ text, bold, dimColor: dim, italic: italics, underline: underscore, inverse: reverse },
    color: inkColor(fg),
    // Without one of its own, it takes that of its row.
    ...(bg !== undefined && { background: inkColor(bg) }),
    isExact: true,
  }));

/** `status-left` and then `status-right`, each over as many lines of the sidebar as it needs. */
export function statusLines({ state: { statusLine } }: App, width: number, height: number): Span[][] {
  const room = Math.max(1, width - 2);
  return [statusLine?.left, statusLine?.right].map(statusSpans).flatMap((spans) => {
    const length = Math.min(Math.ceil(widthOf(spans) / room), Math.floor(height * MAX_SHARE));
    return Array.from({ length }, (_, line) => [gap(), ...sliceSpans(spans, line * room, (line + 1) * room)]);
  });
}
