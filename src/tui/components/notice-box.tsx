import { Text } from 'ink';
import type { ReactNode } from 'react';
import { safeText } from '../../vt/safe-text.ts';
import { Hit } from '../ink/hit.tsx';
import { useApp, useTheme } from '../ui/context.ts';
import type { Notice } from '../ui/notices.ts';
import { Popover } from './popover.tsx';

export function NoticeBox({ text, tone }: Notice): ReactNode {
  const app = useApp();
  const theme = useTheme();
  return (
    <Hit flexDirection="column" onClick={() => app.notices.dismiss()}>
      <Popover color={tone === 'error' ? theme.danger : theme.accent}>
        <Text>{text.split('\n', 6).map(safeText).join('\n')}</Text>
      </Popover>
    </Hit>
  );
}
