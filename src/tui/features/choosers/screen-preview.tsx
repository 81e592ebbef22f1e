import { Box } from 'ink';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Rect, Size } from '../../../base/geometry.ts';
import type { PanePreview } from '../../../protocol/client-events.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { unpackCells } from '../../../vt/packed.ts';
import type { Place } from '../../core/actions/places.ts';
import { useApp, useTheme } from '../../core/app.ts';
import { Excerpt, Label } from '../../core/components/label.tsx';
import { Rule } from '../../core/components/popover.tsx';
import { Inset } from '../../core/ink/marks.tsx';

/** Each pane's place in a smaller area, with no gaps between them. */
function scaled(panes: PanePreview[], size: Size): Rect[] {
  // A frame is counted with the divider on its right.
  const across = size.width / Math.max(...panes.map(({ frame }) => frame.x + frame.width + 1));
  const down = size.height / Math.max(...panes.map(({ frame }) => frame.y + frame.height));
  return panes.map(({ frame }) => {
    const [x, y] = [Math.round(frame.x * across), Math.round(frame.y * down)];
    const width = Math.round((frame.x + frame.width + 1) * across) - x;
    return { x, y, width, height: Math.round((frame.y + frame.height) * down) - y };
  });
}

function Pane({ pane, rect, titled }: { pane: PanePreview; rect: Rect; titled: boolean }): ReactNode {
  const theme = useTheme();
  const gap = rect.x > 0 ? 2 : 0;
  const width = rect.width - gap;
  const height = Math.max(0, rect.height - (titled ? 1 : 0));
  // The end of what a program wrote is what tells one from another.
  const rows = useMemo(() => pane.rows.slice(Math.max(0, pane.rows.length - height)).map(unpackCells), [pane, height]);
  if (width < 1 || rect.height < 1) return null;
  return (
    <Box position="absolute" marginLeft={rect.x + gap} marginTop={rect.y} width={width} flexDirection="column">
      {titled && (
        <Box height={1} gap={1} overflow="hidden">
          <Label color={pane.focused ? theme.accent : theme.muted}>{pane.title}</Label>
          <Rule />
        </Box>
      )}
      {pane.markdown ? (
        <Excerpt text={pane.markdown} width={width} height={height} />
      ) : (
        <Inset rows={rows} width={width} height={height} />
      )}
    </Box>
  );
}

/** What a window, a workspace or a tab shows, in its own colours. */
export function ScreenPreview({ target, size }: { target: Place['target']; size: Size }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const [shown, setShown] = useState<{ panes?: PanePreview[]; error?: string }>({});
  useEffect(() => {
    let isWanted = true;
    void app.session.server
      .call('client.preview', target)
      .catch((error: unknown) => ({ error: messageOf(error) }))
      .then((outcome) => isWanted && setShown(outcome));
    return () => {
      isWanted = false;
    };
  }, [app, target]);
  const { panes = [], error } = shown;
  if (error) return <Label color={theme.danger}>{error}</Label>;
  return (
    <Box {...size}>
      {scaled(panes, size).map((rect, index) => {
        const pane = panes[index] as PanePreview;
        return <Pane key={`${pane.frame.x},${pane.frame.y}`} pane={pane} rect={rect} titled={panes.length > 1} />;
      })}
    </Box>
  );
}
