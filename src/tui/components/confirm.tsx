import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { Hit } from '../ink/hit.tsx';
import { useKeys } from '../ink/keys.ts';
import type { App } from '../ui/app.ts';
import { useApp, useTheme } from '../ui/context.ts';
import { Label } from './label.tsx';
import { Popover } from './popover.tsx';

interface ConfirmProps {
  question: string;
  onYes(): unknown;
  close(): void;
}

/** Only `y` confirms, so that a stray Enter does no harm. */
function Confirm({ question, onYes, close }: ConfirmProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const answer = (yes: boolean): void => {
    close();
    if (yes) app.attempt(onYes);
  };
  useKeys(({ name }) => {
    answer(name.toLowerCase() === 'y');
    return true;
  });
  return (
    <Popover>
      <Label bold>{question}</Label>
      <Box gap={2} marginTop={1}>
        <Hit onClick={() => answer(true)}>
          <Text color={theme.danger}>y Yes</Text>
        </Hit>
        <Hit onClick={() => answer(false)}>
          <Text>n Cancel</Text>
        </Hit>
      </Box>
    </Popover>
  );
}

export function confirm(app: App, question: string, onYes: () => unknown): void {
  app.popups.open({ width: 48, content: (close) => <Confirm question={question} onYes={onYes} close={close} /> });
}
