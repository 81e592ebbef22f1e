import { Box, Text } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import { clamp } from '../../../base/geometry.ts';
import type { LandingChoice } from '../../../protocol/methods/landing.ts';
import { type App, useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { Label } from '../../core/components/label.tsx';
import { List } from '../../core/components/list.tsx';
import { usePopoverRoom } from '../../core/components/popover.tsx';
import { useKeys } from '../../core/ink/keys.ts';

/* The list in which tasks are ticked, for one queue or one drop. */

export const DIALOG_WIDTH = 80;
const MAX_ROWS = 12;
/** For the border, and what is under the list. */
const OTHER_ROWS = 7;

export const TICK_HINTS: KeyHint[] = [
  ['Space', 'tick'],
  ['a', 'all'],
];

export interface Offered {
  choices: LandingChoice[];
  /** The workspaces that are ticked at first. */
  ids: string[];
  warning?: string;
}

export async function offeredFor(app: App, ids: string[]): Promise<Offered> {
  const found = await app.call('client.landing_choices', { window_id: app.state.window.id, workspace_ids: ids });
  return { ...found, ids: ids.filter((id) => found.choices.some(({ workspaceId }) => workspaceId === id)) };
}

export interface Chooser {
  choices: LandingChoice[];
  cursor: number;
  current: LandingChoice;
  /** In the order that they were ticked. */
  chosen: LandingChoice[];
  ticked: string[];
  setCursor(index: number): void;
  toggle(choice: LandingChoice): void;
  toggleAll(): void;
}

export function useChooser(offered: Offered): Chooser {
  const app = useApp();
  const [choices, setChoices] = useState(offered.choices);
  const [ticked, setTicked] = useState(offered.ids);
  const [cursor, setCursor] = useState(
    Math.max(
      0,
      choices.findIndex(({ workspaceId }) => workspaceId === ticked[0]),
    ),
  );
  // An editor may have saved a file since the server last looked.
  useEffect(() => {
    const params = { window_id: app.state.window.id, workspace_ids: offered.ids, fresh: true };
    app.session.server.call('client.landing_choices', params).then(
      (fresh) => setChoices(offered.choices.map((old) => fresh.choices.find(({ path }) => path === old.path) ?? old)),
      () => {},
    );
  }, [app, offered]);
  const current = choices[cursor] as LandingChoice;
  const chosen = ticked.flatMap((id) => choices.filter(({ workspaceId }) => workspaceId === id));
  return {
    ...{ choices, cursor, current, ticked, setCursor, chosen },
    toggle: ({ workspaceId: id }) =>
      setTicked(ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id]),
    toggleAll: () =>
      setTicked(
        ticked.length === choices.length
          ? []
          : [...new Set([...ticked, ...choices.map(({ workspaceId }) => workspaceId)])],
      ),
  };
}

export interface Note {
  text: string;
  tone?: 'success' | 'warning' | 'danger';
}

interface TaskListProps {
  chooser: Chooser;
  notesOf(choice: LandingChoice): Note[];
  onEnter(): void;
}

export function TaskList({ chooser, notesOf, onEnter }: TaskListProps): ReactNode {
  const { choices, cursor, current, ticked } = chooser;
  const theme = useTheme();
  const room = usePopoverRoom();
  useKeys(({ name }) => {
    // With none ticked, a hasty Enter must not act on whichever task comes first.
    if (name === 'Enter' && ticked.length > 0) onEnter();
    else if (name === 'Space' || name === 'Enter') chooser.toggle(current);
    else if (name === 'a') chooser.toggleAll();
    else return false;
    return true;
  });
  const nameWidth = Math.min(Math.floor(room.width * 0.45), Math.max(...choices.map(({ name }) => name.length)));
  return (
    <List
      items={choices}
      height={clamp(choices.length, 1, Math.max(1, Math.min(MAX_ROWS, room.height - OTHER_ROWS)))}
      selected={cursor}
      onSelect={chooser.setCursor}
      onClick={chooser.toggle}
    >
      {(choice) => {
        const isTicked = ticked.includes(choice.workspaceId);
        return (
          <>
            <Box flexShrink={0} paddingX={1}>
              <Text color={isTicked ? theme.accent : theme.muted}>[{isTicked ? theme.glyphs.check : ' '}]</Text>
            </Box>
            <Box flexShrink={0} width={nameWidth}>
              <Label bold={isTicked}>{choice.name}</Label>
            </Box>
            <Text wrap="truncate-end">
              {notesOf(choice).map(({ text, tone }) => (
                <Label key={text} color={theme[tone ?? 'muted']}>{`  ${text}`}</Label>
              ))}
            </Text>
          </>
        );
      }}
    </List>
  );
}
