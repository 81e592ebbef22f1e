import { Box, Text } from 'ink';
import { type ReactNode, useState } from 'react';
import { safeText } from '../../../vt/safe-text.ts';
import { type App, useApp, useTheme } from '../app.ts';
import { Hit } from '../ink/hit.tsx';
import { useKeys } from '../ink/keys.ts';
import type { Popup } from '../popups/popups.ts';
import { Label } from './label.tsx';
import { Popover, usePopoverRoom } from './popover.tsx';

export interface ConfirmOptions {
  /** Default: 52. */
  width?: number;
  /** What would be lost. It may have several lines. */
  detail?: string;
  /** On the button, such as `Close`. Default: `Yes`. */
  verb?: string;
  /** For one that opens over another popup. */
  dimsBelow?: boolean;
}

interface ConfirmProps extends ConfirmOptions {
  question: string;
  onYes(): unknown;
  close(): void;
}

const SWITCH_KEYS = ['Left', 'Right', 'Up', 'Down', 'Tab', 'S-Tab'];

/** Enter cancels unless the other button was chosen, and so does any stray key. */
export function Confirm({ question, detail, verb = 'Yes', onYes, close }: ConfirmProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const [isOnYes, setOnYes] = useState(false);
  const answer = (yes: boolean): void => {
    close();
    if (yes) app.attempt(onYes);
  };
  useKeys(({ name }) => {
    if (SWITCH_KEYS.includes(name)) setOnYes(!isOnYes);
    else answer(name === 'Enter' ? isOnYes : name.toLowerCase() === 'y');
    return true;
  });

  const button = (yes: boolean, label: string): ReactNode => {
    const isChosen = yes === isOnYes;
    const color = yes ? theme.danger : theme.accent;
    return (
      <Hit flexShrink={0} onClick={() => answer(yes)}>
        {(hovered) => (
          <Text
            bold={isChosen}
            color={isChosen ? theme.onAccent : yes ? color : undefined}
            backgroundColor={isChosen ? color : hovered && theme.blends ? theme.selection : theme.raised}
          >{`  ${safeText(label)}  `}</Text>
        )}
      </Hit>
    );
  };
  const gap = room.height >= 8 ? 1 : 0;
  const details = detail?.split('\n').slice(0, Math.max(0, room.height - 3 - 3 * gap)) ?? [];
  const wrap = gap ? 'wrap' : 'truncate-end';
  return (
    <Popover
      hints={[
        ['y', verb.toLowerCase()],
        ['n', 'cancel'],
      ]}
    >
      <Box flexDirection="column" paddingY={gap} paddingX={gap}>
        <Label bold wrap={wrap}>
          {question.slice(0, 2 * room.width)}
        </Label>
        {details.length > 0 && (
          <Text color={theme.muted} wrap={wrap}>
            {details.map(safeText).join('\n')}
          </Text>
        )}
        <Box gap={2} marginTop={gap} justifyContent="flex-end">
          {button(false, 'Cancel')}
          {button(true, verb)}
        </Box>
      </Box>
    </Popover>
  );
}

export function confirm(app: App, question: string, onYes: () => unknown, options: ConfirmOptions = {}): Popup {
  return app.popups.open({
    width: options.width ?? 52,
    dimsBelow: options.dimsBelow,
    content: (close) => <Confirm {...options} question={question} onYes={onYes} close={close} />,
  });
}
