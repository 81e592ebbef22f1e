import { Text, type TextProps } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../../../base/geometry.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { firstOf, useApp } from '../app.ts';

/** One line of text that we did not write ourselves: it cannot style or steer anything, and is cut to fit. */
export function Label({ children, ...style }: Omit<TextProps, 'children'> & { children: string }): ReactNode {
  return (
    <Text wrap="truncate-end" {...style}>
      {safeText(children)}
    </Text>
  );
}

/** The start of a markdown text: styled if a feature does that, else its first line. */
export function Excerpt(props: Size & { text: string }): ReactNode {
  const Styled = firstOf(useApp(), (feature) => feature.Excerpt);
  return Styled ? <Styled {...props} /> : <Label>{props.text.split('\n', 1).join('')}</Label>;
}
