import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import { type App, useApp, useTheme } from '../../core/app.ts';
import { keyLabel } from '../../core/components/key-hints.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import type { Chord, Keymap } from '../../core/input/keymap.ts';
import { placeWithin, type RegionPlan } from '../../core/regions/plan.ts';
import { KeyCell, type KeyLine, keysAfter, keysWidthOf } from './grid.tsx';

const WIDTH = 80;

const each = (start: string, ends: (string | number)[]): string[] => ends.map((end) => start + end);

/** What a newcomer needs, in few words. The help has the rest. */
const ESSENTIALS: Record<string, Record<string, string[]>> = {
  Panes: {
    'Split right': ['pane.splitRight'],
    'Split down': ['pane.splitDown'],
    Move: each('pane.focus', ['Left', 'Right', 'Up', 'Down']),
    Zoom: ['pane.zoom'],
    Layout: ['layout.next'],
  },
  Tabs: {
    'New tab': ['tab.new'],
    'Next tab': ['tab.next'],
    Close: ['tab.close'],
    Menu: ['tab.menu'],
    'Next agent': ['agents.next'],
  },
  Workspaces: {
    New: ['workspace.new'],
    Next: ['workspace.next'],
    Previous: ['workspace.previous'],
    'By number': each('workspace.select', [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]),
    Choose: ['workspace.choose'],
  },
  More: {
    Commands: ['palette.open'],
    Sessions: ['session.choose'],
    'Scroll back': ['copy.enter'],
    Detach: ['session.detach'],
    'All keys': ['help.keys'],
  },
};

function essentialColumns(keymap: Keymap<App>, ascii: boolean): KeyLine[][] {
  const followsPrefix = (chord: Chord): boolean => chord[0] === keymap.prefix;
  return Object.entries(ESSENTIALS).map(([heading, choices]) => [
    { title: heading },
    ...Object.entries(choices).flatMap(([title, ids]) => {
      const chords = ids.map((id) => keymap.chordOf(id, followsPrefix)).filter((chord) => chord !== undefined);
      const keys = keysAfter([keymap.prefix], chords, ascii);
      return keys ? [{ title, keys, actionId: ids.length === 1 ? ids[0] : undefined }] : [];
    }),
  ]);
}

interface ChoicesProps {
  keymap: Keymap<App>;
  pending: Chord;
}

/** What can follow the keys so far. */
function Choices({ keymap, pending }: ChoicesProps): ReactNode {
  const app = useApp();
  const { ascii } = useTheme();
  const room = usePopoverRoom();
  const isPrefix = pending.length === 1 && pending[0] === keymap.prefix;
  const following = keymap.following(pending).map(({ chord, action }) => ({
    title: action.title,
    keys: keysAfter(pending, [chord], ascii),
    actionId: action.id,
  }));
  const columns = isPrefix ? essentialColumns(keymap, ascii) : [following];
  const widthOf = (column: KeyLine[]): number =>
    Math.min(room.width - 2, keysWidthOf(column) + 3 + Math.max(...column.map(({ title }) => stringWidth(title))));
  const gap = room.height >= 20 ? 1 : 0;
  const cell = (column: KeyLine[], line: KeyLine): ReactNode => (
    <KeyCell
      key={line.title}
      line={line}
      width={widthOf(column)}
      keysWidth={keysWidthOf(column)}
      leave={() => app.keyboard.disarm()}
    />
  );
  return (
    <Popover flush title={`${keyLabel(pending.join(' '), ascii)}, then`} hints={[['Escape', 'cancel']]}>
      <Box flexWrap="wrap" justifyContent="space-between" columnGap={2} rowGap={gap} paddingY={gap} paddingX={2}>
        {columns.map((column) => (
          <Box key={column[0]?.title} flexDirection="column">
            {column.map((line) => cell(column, line))}
          </Box>
        ))}
      </Box>
    </Popover>
  );
}

function Armed({ text }: { text: string }): ReactNode {
  const theme = useTheme();
  return (
    <Text bold wrap="truncate-end" color={theme.onAccent} backgroundColor={theme.accent}>
      {text}
    </Text>
  );
}

/** In the middle of a chord: at once a sign in the corner, and after a pause the choices. */
export function prefixHintPlans({ keyboard, session, theme }: App): RegionPlan[] {
  const { pending, hasPaused, keymap } = keyboard;
  if (pending.length === 0) return [];
  const screen = session.host.size;
  const { panes } = session.areas;
  const bottom = panes.y + panes.height;
  if (!hasPaused) {
    const text = ` ${keyLabel(pending.join(' '), theme.ascii)} `;
    const width = Math.min(stringWidth(text), screen.width);
    const place: RegionPlan['place'] = (size) => placeWithin(screen, size, { x: screen.width, y: bottom - 1 });
    return [{ key: 'armed', content: <Armed text={text} />, width, place }];
  }
  const place: RegionPlan['place'] = (size) =>
    placeWithin(screen, size, { x: panes.x + Math.floor((panes.width - size.width) / 2), y: bottom - size.height });
  const width = Math.min(WIDTH, panes.width);
  return [{ key: 'choices', content: <Choices keymap={keymap} pending={pending} />, width, place }];
}
