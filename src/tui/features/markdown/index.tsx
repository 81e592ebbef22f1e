import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Size } from '../../../base/geometry.ts';
import { type Feature, useTheme } from '../../core/app.ts';
import { cellsOf } from '../../core/cells/lines.ts';
import { finished } from '../../core/cells/styles.ts';
import { Inset } from '../../core/ink/marks.tsx';
import { lookOf } from './look.ts';

type Styler = typeof import('./blocks.ts');

/** No excerpt shows more, so the rest need not be styled. */
const MAX_LENGTH = 8000;

/** The start of a markdown text, with no blank lines between its blocks. Its last line says if there is more. */
function Excerpt({ text, width, height }: Size & { text: string }): ReactNode {
  const theme = useTheme();
  const [styler, setStyler] = useState<Styler>();
  useEffect(() => void import('./blocks.ts').then(setStyler), []);
  const rows = useMemo(() => {
    const look = lookOf(theme);
    const all =
      styler?.styleMarkdown(text.slice(0, MAX_LENGTH), look).flatMap((block) => block(Math.max(1, width))) ?? [];
    const shown =
      all.length > height && height > 1
        ? [...all.slice(0, height - 1), cellsOf(theme.ascii ? '...' : '…', look.muted)]
        : all;
    return shown.map((row) => finished(row, theme));
  }, [styler, text, width, height, theme]);
  return <Inset rows={rows} width={width} height={height} />;
}

export const markdown: Feature = {
  Excerpt,
  bodies: { markdown: async () => (await import('./body.ts')).MarkdownBody },
};
