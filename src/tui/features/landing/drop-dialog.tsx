import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { counted } from '../../../base/wording/counted.ts';
import type { LandingChoice } from '../../../protocol/methods/landing.ts';
import { unlandedWork } from '../../../protocol/wording/unlanded.ts';
import { useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { Popover, Rule } from '../../core/components/popover.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import { type Note, type Offered, TaskList, TICK_HINTS, useChooser } from './chooser.tsx';

function notesOf({ task, isWorking }: LandingChoice): Note[] {
  const unlanded = task ? unlandedWork(task) : 'not known';
  return [
    ...(isWorking ? [{ text: 'agent at work', tone: 'danger' } as const] : []),
    unlanded
      ? { text: `unlanded: ${unlanded}`, tone: 'warning' }
      : { text: task?.merged ? 'merged' : 'nothing unlanded' },
  ];
}

interface Props {
  offered: Offered;
  onDrop(chosen: LandingChoice[]): void;
  close(): void;
}

export function DropDialog({ offered, onDrop, close }: Props): ReactNode {
  const theme = useTheme();
  const undo = useApp().keyboard.hintFor('task.undoDrop');
  const chooser = useChooser(offered);
  const { chosen, choices } = chooser;
  useKeys(({ name }) => {
    if (name === 'y' && chosen[0]) onDrop(chosen);
    else if (name === 'n') close();
    return name === 'y' || name === 'n';
  });
  const hints: KeyHint[] = [['Enter', 'drop'], ...(choices.length > 1 ? TICK_HINTS : []), ['Escape', 'cancel']];
  const title = chosen[0]
    ? `Drop ${chosen[1] ? counted(chosen.length, 'task') : chosen[0].name}?`
    : 'Tick the tasks to drop';
  return (
    <Popover flush title={title} hints={hints}>
      <TaskList chooser={chooser} notesOf={notesOf} onEnter={() => onDrop(chosen)} />
      <Box paddingX={1}>
        <Rule />
      </Box>
      <Box paddingX={2}>
        <Text color={theme.muted}>
          {`Its programs end, and its worktree, branch and checkpoints go.\n${undo || 'Restoring'} brings the work back for seven days.`}
        </Text>
      </Box>
    </Popover>
  );
}
