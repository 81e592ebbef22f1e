import type { TaskView, WorkspaceView } from '../../../protocol/client-events.ts';
import { alarm, stateLook } from '../../core/components/agent-look.ts';
import { markedState, rowStatus } from '../../core/components/row-status.ts';
import { gap, type Span, spread, styled, widthOf } from '../../core/components/spans.ts';
import {
  checkResult,
  commitsAhead,
  conflicts,
  lineCounts,
  mergedMark,
  spaced,
} from '../../core/components/task-look.ts';
import type { InkColor, Theme } from '../../core/theme.ts';

/* What a compact row has in place of its details. */

/** The facts give way until the status has this many cells, or a question this share of the line. */
const MIN_STATUS_WIDTH = 9;
const QUESTION_SHARE = 0.7;
/** Less of a reply than this says nothing. */
const MIN_NOTE_WIDTH = 12;

/** Always three cells, so that the marks of a list are under each other. */
export function markOf(row: WorkspaceView, theme: Theme): Span {
  const state = markedState(row);
  if (!state) return gap(3);
  const { mark, color } = stateLook(state, theme);
  if (row.agent?.stale) return { text: ` ${mark} `, color: theme.muted };
  return state === 'blocked' ? alarm(mark, theme) : { text: ` ${mark} `, color };
}

/** The most that fits. Trouble is never left out, but shrinks to its mark. */
export function taskFacts(task: TaskView | undefined, room: number, theme: Theme): Span[] {
  if (!task) return [];
  if (task.merged) return mergedMark(task, theme);
  const [check, conflict] = [checkResult(task, theme), conflicts(task, theme)];
  const [counts, ahead] = [lineCounts(task, theme), commitsAhead(task, theme)];
  const failure = task.check === 'failed' ? check.map((span) => ({ ...span, text: theme.glyphs.failed })) : [];
  const marks = spaced(failure, conflict.slice(0, 1));
  const forms = [
    spaced(check, conflicts(task, theme, ' conflicts with'), ahead, counts),
    spaced(check, conflict, ahead, counts),
    spaced(conflict.length ? spaced(failure, conflict) : check, counts),
    spaced(marks, ahead, counts),
    spaced(marks, counts),
  ];
  return forms.find((form) => widthOf(form) <= room) ?? marks;
}

/** The status, and then the task's facts. It is exactly this wide, or empty if there is nothing to say. */
export function summaryLine(row: WorkspaceView, width: number, theme: Theme, background: InkColor): Span[] {
  const { state, label, note = [] } = rowStatus(row, theme) ?? {};
  const asks = state === 'blocked' && note.length > 0;
  const look = state && stateLook(state, theme);
  const name = look && !asks ? [{ text: label ?? look.label, color: row.agent?.stale ? theme.muted : look.color }] : [];
  const lead = state ? [markOf(row, theme), ...(state === 'blocked' ? [gap()] : [])] : [gap()];
  const words = styled(spaced(name, note), { color: theme.muted });
  const least = asks ? width * QUESTION_SHARE : widthOf(lead) + (look ? widthOf(name) : MIN_STATUS_WIDTH);
  const facts = taskFacts(row.task, width - 1 - Math.min(least, widthOf([...lead, ...words])), theme);
  if (words.length + facts.length === 0) return [];
  const isStub =
    name.length > 0 && width - widthOf([...lead, ...name, ...facts]) - 2 < Math.min(widthOf(note), MIN_NOTE_WIDTH);
  return spread([...lead, ...(isStub ? name : words)], facts.length ? [gap(), ...facts] : [], width, theme, background);
}
