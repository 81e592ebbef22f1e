import type { TaskView } from '../../../protocol/client-events.ts';
import type { Theme } from '../theme.ts';
import { gap, type Span } from './spans.ts';

/* How a task's work looks. Each part is empty when there is nothing to say. */

/** The parts that are not empty, with a space between them. */
export const spaced = (...parts: Span[][]): Span[] =>
  parts.flatMap((part) => (part.length ? [gap(), ...part] : [])).slice(1);

const brief = (count: number): string => (count < 10_000 ? String(count) : `${Math.floor(count / 1000)}k`);

export function lineCounts({ additions, deletions, merged }: TaskView, theme: Theme): Span[] {
  if (merged || additions + deletions === 0) return [];
  return [
    { text: `+${brief(additions)}`, color: additions ? theme.success : theme.muted },
    { text: ` ${theme.glyphs.minus}${brief(deletions)}`, color: deletions ? theme.danger : theme.muted },
  ];
}

export const commitsAhead = ({ ahead, merged }: TaskView, theme: Theme): Span[] =>
  ahead > 0 && !merged ? [{ text: `${theme.glyphs.moreAbove}${ahead}`, color: theme.muted }] : [];

export function checkResult({ check, merged }: TaskView, theme: Theme): Span[] {
  const { glyphs } = theme;
  const looks = {
    running: { text: `${glyphs.busy} checking`, color: theme.accent },
    passed: { text: `${glyphs.passed} check`, color: theme.success },
    failed: { text: `${glyphs.failed} check failed`, color: theme.danger },
  };
  return check && !merged ? [looks[check]] : [];
}

export const mergedMark = ({ merged }: TaskView, theme: Theme): Span[] =>
  merged ? [{ text: 'merged', color: theme.success }] : [];

/** `words` stand between the mark and the names. */
export function conflicts({ conflictsWith, merged }: TaskView, theme: Theme, words = ''): Span[] {
  if (merged || conflictsWith.length === 0) return [];
  return [
    { text: theme.glyphs.conflict + words, color: theme.warning },
    { text: ` ${conflictsWith.join(', ')}`, color: theme.warning },
  ];
}
