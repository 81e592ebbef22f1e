import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { type App, useApp, useTheme } from '../app.ts';
import { Label } from '../components/label.tsx';
import { Popover } from '../components/popover.tsx';
import { Hit } from '../ink/hit.tsx';
import type { RegionPlan } from '../regions/plan.ts';
import type { Notice } from './notices.ts';

export const NOTICE_KEY = 'notice';
const WIDTH = 56;
const MAX_LINES = 5;
const MAX_LINE_LENGTH = 240;

/** A message that takes no keys. It goes by itself, or at a click. */
function NoticeBox({ text, tone }: Notice): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const isError = tone === 'error';
  const lines = [...new Set(text.split('\n'))];
  return (
    <Hit flexDirection="column" onClick={() => app.notices.dismiss()}>
      <Popover color={isError ? theme.danger : undefined}>
        {lines.slice(0, MAX_LINES).map((line) => (
          <Box key={line}>
            <Box width={2} flexShrink={0}>
              <Text bold color={isError ? theme.danger : theme.accent}>
                {isError ? '!' : theme.glyphs.dot}
              </Text>
            </Box>
            <Label wrap="wrap">{line.slice(0, MAX_LINE_LENGTH)}</Label>
          </Box>
        ))}
        {lines.length > MAX_LINES && <Text color={theme.muted}>{`  and ${lines.length - MAX_LINES} more`}</Text>}
      </Popover>
    </Hit>
  );
}

export function noticePlans({ session, notices, bodies }: App): RegionPlan[] {
  if (!notices.current) return [];
  const screen = session.host.size;
  const place: RegionPlan['place'] = (size) =>
    bodies.clearOfHeaders({ ...size, x: screen.width - size.width - 1, y: 1 });
  const content = <NoticeBox {...notices.current} />;
  return [{ key: NOTICE_KEY, content, width: Math.min(WIDTH, screen.width), place }];
}
