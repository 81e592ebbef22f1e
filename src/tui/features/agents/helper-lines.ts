import type { HelperView } from '../../../protocol/agents.ts';
import { stateLook } from '../../core/components/agent-look.ts';
import { gap, type Span, spread, styled } from '../../core/components/spans.ts';
import { progressLine } from '../../core/components/workspace-details.ts';
import type { InkColor, Theme } from '../../core/theme.ts';

const PROGRESS_WIDTH = 17;

/** A line of the list of helpers. */
export type HelperLine = { kind: 'title' | 'detail'; helper: HelperView } | { kind: 'finished'; helper?: undefined };

export const isRunning = ({ endedAt }: HelperView): boolean => endedAt === null;
const roleUnder = ({ task, role }: HelperView): string | null => (task && role !== task ? role : null);
const progressOf = (helper: HelperView): number | null => (isRunning(helper) ? helper.progress : null);

/** Running helpers come first, as the server lists them. */
export function helperLines(helpers: HelperView[]): HelperLine[] {
  const firstFinished = helpers.find((helper) => !isRunning(helper));
  return helpers.flatMap((helper): HelperLine[] => [
    ...(helper === firstFinished ? [{ kind: 'finished' as const }] : []),
    { kind: 'title', helper },
    ...(roleUnder(helper) || progressOf(helper) !== null ? [{ kind: 'detail' as const, helper }] : []),
  ]);
}

/** Like `8s`, `2m 05s` or `1h 20m`. */
function runningTime({ startedAt, endedAt }: HelperView, now: number): string {
  const seconds = Math.max(0, Math.floor((endedAt ?? now) - startedAt));
  if (seconds < 60) return `${seconds}s`;
  const [count, large, small] = seconds < 3600 ? [seconds, 'm', 's'] : [Math.floor(seconds / 60), 'h', 'm'];
  return `${Math.floor(count / 60)}${large} ${String(count % 60).padStart(2, '0')}${small}`;
}

export function titleSpans(
  helper: HelperView,
  look: { width: number; now: number; bold: boolean; background: InkColor },
  theme: Theme,
): Span[] {
  const { width, now, bold, background } = look;
  const { mark, label, color } = stateLook(helper.state, theme);
  const left = [
    { text: ` ${mark} `, color, bold: true },
    { text: helper.task ?? helper.role ?? 'Helper', bold },
  ];
  const state = width >= 44 ? [{ text: `  ${label}`, color }] : [];
  return spread(
    left,
    [...state, { text: `${runningTime(helper, now).padStart(8)} `, color: theme.muted }],
    width,
    theme,
    background,
  );
}

export function detailSpans(helper: HelperView, width: number, theme: Theme): Span[] {
  const value = progressOf(helper);
  const bar =
    value === null ? [] : [...progressLine({ value, label: null, state: 'normal' }, PROGRESS_WIDTH, theme), gap(2)];
  return spread(
    styled([gap(3), ...bar, { text: roleUnder(helper) ?? '' }], { color: theme.muted }),
    [],
    width,
    theme,
    undefined,
  );
}
