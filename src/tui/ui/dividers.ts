import chalk from 'chalk';
import type { DividerView } from '../../protocol/client-events.ts';
import type { Layer } from '../compositor/compositor.ts';
import { lineToCells } from '../ink/to-cells.ts';
import type { App } from './app.ts';
import type { InkColor } from './theme.ts';

export function visibleDividers({ state }: App): DividerView[] {
  return state.layout.zoomed ? [] : state.layout.dividers;
}

function paint(text: string, color: InkColor): string {
  if (!color) return text;
  return color.startsWith('#') ? chalk.hex(color)(text) : chalk[color as 'gray'](text);
}

/** The lines between panes that are side by side. Along the focused pane they take the accent. */
export function dividerLayers(app: App): Layer[] {
  const { glyphs, faint, accent } = app.theme;
  const quiet = lineToCells(paint(glyphs.divider, faint), app.theme);
  const lit = lineToCells(paint(glyphs.divider, accent), app.theme);
  const { frame } = app.session.focusedPane;
  return visibleDividers(app)
    .filter(({ axis }) => axis === 'horizontal')
    .map(({ rect }) => {
      const touches = rect.x === frame.x - 1 || rect.x === frame.x + frame.width;
      const isLit = (y: number): boolean => touches && y >= frame.y && y < frame.y + frame.height;
      const rows = Array.from({ length: rect.height }, (_, index) => (isLit(rect.y + index) ? lit : quiet));
      return { rect: app.session.onHost(rect), rows };
    });
}
