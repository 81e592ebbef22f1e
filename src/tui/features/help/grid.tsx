import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import { runAction, useApp, useTheme } from '../../core/app.ts';
import { keyLabel } from '../../core/components/key-hints.tsx';
import { Label } from '../../core/components/label.tsx';
import { Hit } from '../../core/ink/hit.tsx';
import type { Chord } from '../../core/input/keymap.ts';

/** A line of a table of keys. Without `keys` it is a heading. */
export interface KeyLine {
  title: string;
  keys?: string;
  /** What a click on it runs. */
  actionId?: string;
}

export const keysWidthOf = (lines: (KeyLine | undefined)[]): number =>
  Math.max(0, ...lines.map((line) => stringWidth(line?.keys ?? '')));

interface KeyCellProps {
  line: KeyLine | undefined;
  width: number;
  keysWidth: number;
  /** Called before the action that a click runs. */
  leave(): void;
}

/** One line of one column. */
export function KeyCell({ line, width, keysWidth, leave }: KeyCellProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  if (line?.keys === undefined) {
    return (
      <Box width={width} flexShrink={0}>
        <Label bold>{line?.title ?? ''}</Label>
      </Box>
    );
  }
  const { title, keys, actionId } = line;
  const run = (): unknown => {
    const action = app.keyboard.keymap.action(actionId ?? '');
    leave();
    return action && runAction(app, action);
  };
  return (
    <Hit width={width} flexShrink={0} paddingRight={1} onClick={actionId ? run : undefined}>
      {(hovered) => (
        <Text wrap="truncate-end">
          <Label color={theme.accent}>{keys + ' '.repeat(Math.max(0, keysWidth - stringWidth(keys)) + 2)}</Label>
          <Label underline={hovered && actionId !== undefined}>{title}</Label>
        </Text>
      )}
    </Hit>
  );
}

/** Several keys in little room: `0-9`, `C-←→↑↓`, `n p`. */
function joined(keys: string[], ascii: boolean): string {
  const modifier = /^([CMS]-)+/.exec(keys[0] ?? '')?.[0] ?? '';
  const bare = keys.map((key) => (key.startsWith(modifier) ? key.slice(modifier.length) : ''));
  const isRun = bare.every((key, index) => /^\d$/.test(key) && Number(key) === Number(bare[0]) + index);
  if (keys.length > 2 && isRun) return `${modifier}${bare[0]}${modifier ? '..' : '-'}${bare.at(-1)}`;
  if (keys.length === 4 && bare.every((key) => /^(Left|Right|Up|Down)$/.test(key))) {
    return modifier + (ascii ? 'Arrows' : bare.map((key) => keyLabel(key, false)).join(''));
  }
  return keyLabel(keys.join(' '), ascii);
}

/** The chords of some actions as one label, for a reader who has pressed `lead`. Undefined unless all begin with it. */
export function keysAfter(lead: Chord, chords: Chord[], ascii: boolean): string | undefined {
  if (chords.length === 0 || !chords.every((chord) => lead.every((key, index) => chord[index] === key)))
    return undefined;
  const rests = chords.map((chord) => chord.slice(lead.length).join(' '));
  return chords.some((chord) => chord.length > lead.length + 1)
    ? keyLabel(rests.join(', '), ascii)
    : joined(rests, ascii);
}
