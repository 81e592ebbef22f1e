import { Box } from 'ink';
import type { ReactNode } from 'react';
import { clamp, type Size } from '../../../base/geometry.ts';
import { type Action, type App, type Feature, useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { List } from '../../core/components/list.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { useKeys } from '../../core/ink/keys.ts';
import { ACTION_GROUPS } from '../../core/input/action.ts';
import type { Chord, Keymap } from '../../core/input/keymap.ts';
import { KeyCell, type KeyLine, keysAfter, keysWidthOf } from './grid.tsx';
import { prefixHintPlans } from './prefix-hint.tsx';

const COLUMN_WIDTH = 36;
const MAX_COLUMNS = 4;
const FRAME_WIDTH = 6;

/** A line for each action that has keys after `lead`, or one for a whole series. */
function linesOf(keymap: Keymap<App>, actions: readonly Action[], lead: string[], ascii: boolean): KeyLine[] {
  const isHere = (chord: Chord): boolean => (chord[0] === keymap.prefix) === lead.length > 0;
  const bound = actions.filter(({ id }) => keymap.chordOf(id, isHere));
  const titleOf = (action: Action): string => action.series ?? action.title;
  return [...new Set(bound.map(titleOf))].flatMap((series) => {
    const members = bound.filter((action) => titleOf(action) === series);
    const keys = keysAfter(
      lead,
      members.flatMap(({ id }) => [keymap.chordOf(id, isHere) ?? []]),
      ascii,
    );
    const only = members.length === 1 ? members[0] : undefined;
    return keys ? [{ keys, title: only?.title ?? series, actionId: only?.id }] : [];
  });
}

function sectionsOf(keymap: Keymap<App>, ascii: boolean): KeyLine[][] {
  const { prefix } = keymap;
  const sections = ACTION_GROUPS.map((title): KeyLine[] => {
    const actions = keymap.actions.filter(({ group }) => group === title);
    const more = title === 'General' ? [{ keys: prefix, title: `Send ${prefix} to the program` }] : [];
    return [{ title }, ...linesOf(keymap, actions, [prefix], ascii), ...more];
  });
  sections.push([{ title: 'Without the prefix' }, ...linesOf(keymap, keymap.actions, [], ascii)]);
  return sections.filter((lines) => lines.length > 1);
}

/** Each section goes whole into the column that is shortest so far. */
function columnsOf(sections: KeyLine[][], count: number): KeyLine[][] {
  const columns = Array.from({ length: count }, (): KeyLine[] => []);
  for (const section of sections) {
    const shortest = columns.reduce((best, column) => (column.length < best.length ? column : best));
    shortest.push(...(shortest.length > 0 ? [{ title: '' }] : []), ...section);
  }
  return columns;
}

const columnCount = (width: number): number => clamp(Math.floor(width / COLUMN_WIDTH), 1, MAX_COLUMNS);

function KeyHelp({ keymap, close }: { keymap: Keymap<App>; close(): void }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  useKeys(({ name }) => {
    const searches = name === '/' || name === ':';
    if (!searches && name !== 'q' && name !== '?') return false;
    close();
    if (searches) app.attempt(() => keymap.action('palette.open')?.run(app));
    return true;
  });
  const inner = Math.max(1, room.width - 4);
  const columns = columnsOf(sectionsOf(keymap, theme.ascii), columnCount(inner));
  const length = Math.max(...columns.map((column) => column.length));
  const margin = length + 2 <= room.height ? 1 : 0;
  const rows = Array.from({ length: length + 2 * margin }, (_, index) => index - margin);
  const hints: KeyHint[] = [
    ...(length > room.height ? [['Up Down', 'scroll'] as const] : []),
    ['/', 'search'],
    ['Escape', 'close'],
  ];
  const cell = (row: number, column: KeyLine[], index: number): ReactNode => (
    <KeyCell
      key={index}
      line={column[row]}
      width={Math.floor(inner / columns.length)}
      keysWidth={Math.min(10, keysWidthOf(column))}
      leave={close}
    />
  );
  return (
    <Popover flush title="Keys" status={`Press ${keymap.prefix}, then a key`} hints={hints}>
      <List items={rows} height={Math.min(rows.length, room.height)}>
        {(row) => <Box paddingLeft={1}>{columns.map((column, index) => cell(row, column, index))}</Box>}
      </List>
    </Popover>
  );
}

function showKeyHelp(app: App): void {
  const width = (screen: Size): number => columnCount(screen.width - FRAME_WIDTH) * (COLUMN_WIDTH + 1) + FRAME_WIDTH;
  app.popups.open({
    width,
    dimsBelow: true,
    content: (close) => <KeyHelp keymap={app.keyboard.keymap} close={close} />,
  });
}

export const help: Feature = {
  actions: [
    { id: 'help.keys', title: 'All keys', group: 'General', keys: ['?'], keywords: 'help shortcuts', run: showKeyHelp },
  ],
  overlays: prefixHintPlans,
};
