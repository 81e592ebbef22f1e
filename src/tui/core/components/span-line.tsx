import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { openLink } from '../actions/open-link.ts';
import { type App, runActionById, useApp } from '../app.ts';
import { Hit } from '../ink/hit.tsx';
import { FittedLine } from '../ink/internals.ts';
import { Link } from '../ink/marks.tsx';
import type { InkColor, Theme } from '../theme.ts';
import { keyLabel } from './key-hints.tsx';
import { gap, type Span, type SpanHit, sliceSpans, widthOf } from './spans.ts';

export interface Hover {
  /** Of the target that the pointer is over. */
  id: string | undefined;
  set(id: string | undefined): void;
}

export function useHover(): Hover {
  const [id, set] = useState<string>();
  return { id, set };
}

/** A button that runs an action. Its hint has the action's title and keys. */
export function actionHit(app: App, id: string): SpanHit {
  return { id, hint: () => actionHint(app, id), onClick: () => runActionById(app, id) };
}

export const actionHint = (app: App, id: string, title = app.keyboard.keymap.action(id)?.title): string =>
  `${title}  ${keyLabel(app.keyboard.hintFor(id), app.theme.ascii)}`.trim();

/** A quiet button, with a cell to spare on each side. */
export function button(text: string, hit: SpanHit, hover: Hover, theme: Theme, color?: InkColor): Span {
  const look = hover.id === hit.id ? { color, background: theme.raised } : { color: color ?? theme.muted };
  return { text: ` ${text} `, hit, ...look };
}

interface Target {
  x: number;
  width: number;
  hit: SpanHit;
  link?: string;
}

function targetsOf(spans: Span[], app: App): Target[] {
  const targets: Target[] = [];
  let x = 0;
  for (const span of spans) {
    const { link } = span;
    const hit = link ? { id: link, hint: () => link, onClick: () => openLink(app, link) } : span.hit;
    const width = widthOf([span]);
    const last = targets.at(-1);
    if (last && last.hit.id === hit?.id && last.x + last.width === x) last.width += width;
    else if (hit) targets.push({ x, width, hit, link });
    x += width;
  }
  return targets;
}

interface SpanLineProps {
  spans: Span[];
  width: number;
  background?: InkColor;
  hover?: Hover;
}

/** One line, cut or filled to its width. It is a single text with the mouse's targets laid over it, which Ink draws fastest. */
export function SpanLine({ spans, width, background, hover }: SpanLineProps): ReactNode {
  const app = useApp();
  const shown = sliceSpans([...spans, gap(width)], 0, width);
  const seen = new Map<string, number>();
  return (
    <Box width={width} height={1} flexShrink={0}>
      <FittedLine runs={shown} background={background} />
      {targetsOf(shown, app).map(({ x, width: cells, link, hit: { id, ...handlers } }) => (
        <Hit
          key={`${id} ${seen.set(id, (seen.get(id) ?? 0) + 1).get(id)}`}
          position="absolute"
          marginLeft={x}
          width={cells}
          height={1}
          onHover={() => hover?.set(id)}
          onLeave={() => hover?.set(undefined)}
          {...handlers}
        >
          {link ? <Link url={link} width={cells} /> : null}
        </Hit>
      ))}
    </Box>
  );
}
