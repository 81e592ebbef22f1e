import type { Rect } from '../../../base/geometry.ts';
import type { DividerView } from '../../../protocol/client-events.ts';
import type { App } from '../app.ts';
import type { Layer } from '../compositor/compositor.ts';
import { inColor } from '../ink/internals.ts';
import { lineToCells } from '../ink/to-cells.ts';
import type { Theme } from '../theme.ts';

export function visibleDividers({ state }: App): DividerView[] {
  return state.layout.zoomed ? [] : state.layout.dividers;
}

/** The lines between panes that are side by side. Along the focused pane they take the accent. */
export function dividerLayers(app: App, heldSplitId: string | undefined): Layer[] {
  const { glyphs, faint, accent } = app.theme;
  const quiet = lineToCells(inColor(glyphs.divider, faint), app.theme);
  const lit = lineToCells(inColor(glyphs.divider, accent), app.theme);
  const held = lineToCells(inColor(glyphs.heavyDivider, accent), app.theme);
  const { frame } = app.session.focusedPane;
  return visibleDividers(app)
    .filter(({ axis }) => axis === 'horizontal')
    .map(({ rect, splitId }) => {
      const touches = rect.x === frame.x - 1 || rect.x === frame.x + frame.width;
      const isLit = (y: number): boolean => touches && y >= frame.y && y < frame.y + frame.height;
      const rows = Array.from({ length: rect.height }, (_, index) =>
        splitId === heldSplitId ? held : isLit(rect.y + index) ? lit : quiet,
      );
      return { rect: app.session.onHost(rect), rows };
    });
}

/** A line in the accent colour just inside a rectangle. What is within it still shows. */
export function outlineLayers(rect: Rect, theme: Theme): Layer[] {
  const { x, y, width, height } = rect;
  if (width < 2 || height < 2) return [];
  const { rule, divider, topLeft, topRight, bottomLeft, bottomRight } = theme.glyphs;
  const across = rule.repeat(width - 2);
  const [top, side, bottom] = [topLeft + across + topRight, divider, bottomLeft + across + bottomRight].map((text) =>
    lineToCells(inColor(text, theme.accent), theme),
  );
  const sides = new Array(height).fill(side);
  return [
    { rect: { ...rect, width: 1 }, rows: sides },
    { rect: { ...rect, x: x + width - 1, width: 1 }, rows: sides },
    { rect: { ...rect, height: 1 }, rows: [top] },
    { rect: { ...rect, y: y + height - 1, height: 1 }, rows: [bottom] },
  ];
}

/** A pane that flashes is outlined, which also shows on one that has no tab row. */
export function flashLayers({ session, chrome, theme }: App): Layer[] {
  const pane = session.visiblePanes.find(({ id }) => id === chrome.flashing?.paneId);
  return pane ? outlineLayers(session.onHost(pane.content), theme) : [];
}
