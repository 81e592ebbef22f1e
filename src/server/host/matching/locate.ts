import type { Pattern } from './pattern.ts';

type Span = [start: number, end: number];

export interface Located {
  whole: Span;
  /** The named groups that took part. */
  groups: Record<string, Span | undefined>;
}

/** The last match in a text. */
export function locate({ pattern, text }: { pattern: Pattern; text: string }): Located | null {
  const { indices } = [...text.matchAll(new RegExp(pattern.source, `${pattern.flags}dg`))].at(-1) ?? {};
  return indices ? { whole: indices[0] as Span, groups: { ...indices.groups } } : null;
}
