import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { axisOf, type Direction, isForward, type Rect } from '../../../base/geometry.ts';
import { paneById } from '../actions/move-tab.ts';
import { type App, useTheme } from '../app.ts';
import { fitted, gap } from '../components/spans.ts';
import { tagPlan } from '../components/tag.tsx';
import type { Layer } from '../compositor/compositor.ts';
import { Hit } from '../ink/hit.tsx';
import { outlineLayers } from '../panes/dividers.ts';
import { placeWithin, type RegionPlan } from '../regions/plan.ts';

const TARGET_WIDTH = 20;
const TITLE_WIDTH = 18;

function NewWindowTarget({ lit }: { lit: boolean }): ReactNode {
  const theme = useTheme();
  return (
    <Hit flexDirection="column" landing={() => ({ kind: 'newWindow' })}>
      <Box
        justifyContent="center"
        borderStyle={theme.ascii ? 'classic' : 'round'}
        borderColor={lit ? theme.accent : theme.muted}
        backgroundColor={lit ? theme.selection : undefined}
      >
        <Text bold={lit} wrap="truncate-end">
          {theme.glyphs.newWindow} New session
        </Text>
      </Box>
    </Hit>
  );
}

function halfOf(rect: Rect, edge: Direction): Rect {
  const [start, extent] = axisOf(edge) === 'horizontal' ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const half = rect[extent] >> 1;
  return { ...rect, [extent]: half, [start]: rect[start] + (isForward(edge) ? rect[extent] - half : 0) };
}

/** An outline of the place that a tab would take in a pane. */
export function landingLayers(app: App): Layer[] {
  const landing = app.chrome.drag?.landing;
  const pane = landing?.kind === 'pane' && paneById(app, landing.paneId);
  if (!pane) return [];
  const rect = app.session.onHost(pane.content);
  return outlineLayers(landing.edge ? halfOf(rect, landing.edge) : rect, app.theme);
}

/** The "New window" target, and the tag that follows the pointer. */
export function dragPlans({ chrome: { drag }, session, theme }: App): RegionPlan[] {
  if (!drag) return [];
  const screen = session.host.size;
  const { panes } = session.areas;
  const target: RegionPlan = {
    key: 'new-window',
    content: <NewWindowTarget lit={drag.landing?.kind === 'newWindow'} />,
    width: Math.min(TARGET_WIDTH, screen.width),
    place: (size) => placeWithin(screen, size, { x: screen.width - size.width - 2, y: panes.height - size.height - 1 }),
  };
  const spans = [
    ...fitted([{ text: drag.title, bold: true }], TITLE_WIDTH, theme, theme.raised),
    ...(drag.outcome ? [gap(2), { text: drag.outcome, color: drag.landing ? theme.accent : theme.muted }] : []),
  ];
  const tag = tagPlan('carried', spans, { ...drag.at, x: drag.at.x + 2, width: 1, height: 1 }, screen);
  return drag.offersNewWindow ? [target, tag] : [tag];
}
