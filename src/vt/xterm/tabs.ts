import { TAB_BODY, TAB_END } from '../packed.ts';
import { CELL_WORDS, type Core, NARROW } from './internals.ts';

const END = NARROW | TAB_END.charCodeAt(0);
const BODY = NARROW | TAB_BODY.charCodeAt(0);
const SPACE = NARROW | 0x20;

/** `content` is a cell's first word. */
export const isTabCell = (content: number): boolean => content === END || content === BODY;

/** For text that xterm has read from its cells. */
export const withSpacesForTabs = (text: string): string => text.replace(/[\t\x1d]/g, ' ');

/** As in tmux, a tab that passes over blank cells of one style is kept in them, so that it can be copied as a tab. */
export function keepTabsInCells({ _inputHandler: handler }: Core): void {
  const { tab } = handler;
  handler.tab = () => {
    const buffer = handler._activeBuffer;
    const from = buffer.x * CELL_WORDS;
    tab.call(handler);
    const to = buffer.x * CELL_WORDS;
    const data = buffer.lines.get(buffer.y)._data;
    for (let at = from; at < to; at += CELL_WORDS) {
      const content = data[at] as number;
      const isBlank = content === NARROW || content === SPACE || isTabCell(content);
      if (!isBlank || data[at + 1] !== data[from + 1] || data[at + 2] !== data[from + 2]) return true;
    }
    for (let at = from; at < to; at += CELL_WORDS) data[at] = at + CELL_WORDS < to ? BODY : END;
    handler._dirtyRowTracker.markDirty(buffer.y);
    return true;
  };
}
