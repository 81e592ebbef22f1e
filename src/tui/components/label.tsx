import { Text, type TextProps } from 'ink';
import type { ReactNode } from 'react';
import { safeText } from '../../vt/safe-text.ts';

/** One line of text that we did not write ourselves: it cannot style or steer anything, and is cut to fit. */
export function Label({ children, ...style }: Omit<TextProps, 'children'> & { children: string }): ReactNode {
  return (
    <Text wrap="truncate-end" {...style}>
      {safeText(children)}
    </Text>
  );
}
