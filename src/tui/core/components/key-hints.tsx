import { Text } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import { useApp, useTheme } from '../app.ts';
import { Hit } from '../ink/hit.tsx';

/** A key as `useKeys` names it, or several with spaces between, and what it does. */
export type KeyHint = readonly [keys: string, label: string];

const PLAIN_NAMES: Record<string, string> = {
  Escape: 'Esc',
  PPage: 'PageUp',
  NPage: 'PageDown',
  DC: 'Delete',
  IC: 'Insert',
  BSpace: 'Backspace',
};
const ARROWS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };

/** Keys as a person reads them. */
export function keyLabel(keys: string, ascii: boolean): string {
  return keys.replace(/[A-Z][A-Za-z]+/g, (name) => (ascii ? undefined : ARROWS[name]) ?? PLAIN_NAMES[name] ?? name);
}

const hintKeys = (keys: string, ascii: boolean): string => keyLabel(keys, ascii).replaceAll(' ', ascii ? '/' : '');

/** As many as fit. The last, which is the way out, is the last to go. */
function fitting(hints: readonly KeyHint[], width: number, ascii: boolean): readonly KeyHint[] {
  const needed = hints.reduce((sum, [keys, label]) => sum + stringWidth(hintKeys(keys, ascii) + label) + 3, 0);
  if (needed <= width || hints.length === 0) return hints;
  const dropped = Math.max(0, hints.length - 2);
  return fitting(
    hints.filter((_, index) => index !== dropped),
    width,
    ascii,
  );
}

/** A popup's keys, on one line. A click on one presses it. */
export function KeyHints({ hints, width }: { hints: readonly KeyHint[]; width: number }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  return fitting(hints, width, theme.ascii).map(([keys, label]) => {
    const press = (): unknown => app.keyboard.pressInPopup({ name: keys, text: keys.length === 1 ? keys : undefined });
    return (
      <Hit key={keys} flexShrink={0} paddingX={1} onClick={keys.includes(' ') ? undefined : press}>
        {(hovered) => (
          <Text>
            <Text color={theme.accent}>{hintKeys(keys, theme.ascii)}</Text>
            <Text color={hovered ? undefined : theme.muted}> {label}</Text>
          </Text>
        )}
      </Hit>
    );
  });
}
