import { Box, type DOMElement } from 'ink';
import { createContext, type ReactNode, type RefObject, useContext, useLayoutEffect, useRef } from 'react';
import type { Size } from '../../../base/geometry.ts';
import { type Cells, WIDE_TAIL } from '../../../vt/cells.ts';
import { PLAIN } from '../../../vt/style.ts';
import { rectOf } from './internals.ts';

/** A place that Ink lays out but does not draw: cells to put there, a link for the text there, or else the caret. */
export interface Mark {
  element: DOMElement;
  rows?: readonly Cells[];
  link?: string;
}

/** The marks of the region that a component is in. */
export const Marks = createContext({ all: new Set<Mark>(), changed: (): void => {} });

function useMark(rows?: readonly Cells[], link?: string): RefObject<DOMElement | null> {
  const marks = useContext(Marks);
  const element = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    const mark = { element: element.current as DOMElement, rows, link };
    marks.all.add(mark);
    marks.changed();
    return () => {
      marks.all.delete(mark);
      marks.changed();
    };
  }, [marks, rows, link]);
  return element;
}

/** Puts the host's own cursor this many cells into the box around it. */
export function Caret({ x }: { x: number }): ReactNode {
  return <Box ref={useMark()} position="absolute" marginLeft={x} />;
}

/** Shows ready-made cells, such as a program's screen, without passing them through Ink. */
export function Inset({ rows, width, height }: Size & { rows: readonly Cells[] }): ReactNode {
  return <Box ref={useMark(rows)} width={width} height={height} flexShrink={0} />;
}

/** An address as a style's `link`. Only printable ASCII may stand in the sequence. */
export const linkTo = (url: string): string =>
  URL.canParse(url) ? `;${new URL(url).href.replace(/[^!-~]/g, '')}` : '';

/** Makes the text under it a link that the host terminal can open (OSC 8). */
export function Link({ url, width }: { url: string; width: number }): ReactNode {
  return <Box ref={useMark(undefined, linkTo(url))} width={width} height={1} />;
}

function overlaid(under: Cells, over: Cells, left: number, width: number): Cells {
  const glyphs = [...under.glyphs];
  const styles = [...under.styles];
  while (glyphs.length < left) styles[glyphs.push(' ') - 1] = PLAIN;
  for (let x = 0; x < width; x++) {
    const isCut = x === width - 1 && over.glyphs[width] === WIDE_TAIL;
    glyphs[left + x] = isCut ? ' ' : (over.glyphs[x] ?? ' ');
    styles[left + x] = over.styles[x] ?? over.fill;
  }
  return { glyphs, styles, fill: under.fill };
}

export function withInsets(drawn: Cells[], marks: Set<Mark>): Cells[] {
  const result = [...drawn];
  for (const { element, rows, link } of marks) {
    const { x, y, width, height } = rectOf(element);
    const line = result[y];
    if (link && line) {
      const styles = line.styles.map((style, at) => (at >= x && at < x + width ? { ...style, link } : style));
      result[y] = { ...line, styles };
    }
    rows?.slice(0, height).forEach((cells, index) => {
      const under = result[y + index];
      if (under) result[y + index] = overlaid(under, cells, x, width);
    });
  }
  return result;
}
