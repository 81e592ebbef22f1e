import { clamp } from '../../../base/geometry.ts';
import { counted } from '../../../base/wording/counted.ts';
import type {
  LocationView,
  ProgressView,
  PullRequestView,
  StatusView,
  TaskView,
  WorkspaceView,
} from '../../../protocol/client-events.ts';
import type { App } from '../app.ts';
import { graphemesOf } from '../ink/to-cells.ts';
import type { InkColor, Theme } from '../theme.ts';
import { statePill } from './agent-look.ts';
import { logLine, type RowStatus, rowStatus } from './row-status.ts';
import { gap, type Span, type SpanHit, spread, styled, widthOf } from './spans.ts';
import { checkResult, commitsAhead, conflicts, lineCounts, mergedMark, spaced } from './task-look.ts';

/* The lines under a row's title. How many there are never depends on the pointer. */

const INLINE_MARKDOWN = /(\*\*[^*]+\*\*|`[^`]+`|\[[^\]]+\]\(https?:\/\/[^\s)]+\)|(?<!\w)\*[^*\s][^*]*\*)/;
const MIN_DIRECTORY_WIDTH = 5;
/** Less of a message than this says nothing. */
const MIN_MESSAGE_WIDTH = 10;
const REVIEW = 'Review';
const MIN_WIDTH_FOR_REVIEW = 16;
const MAX_BAR_WIDTH = 24;

/** Headings, bullets, bold, italics, code and links: what one line of a row can show of markdown. */
function markdown(line: string, theme: Theme): Span[] {
  const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
  const parts = (heading ?? line.replace(/^\s*[-*+] +/, `${theme.glyphs.bullet} `)).split(INLINE_MARKDOWN);
  const spans = parts.map((part, index): Span => {
    if (index % 2 === 0) return { text: part };
    const [, text, link] = /^\[(.*)\]\((.*)\)$/.exec(part) ?? [];
    if (text) return { text, link, color: theme.accent };
    return part.startsWith('**')
      ? { text: part.slice(2, -2), bold: true }
      : { text: part.slice(1, -1), italic: part[0] === '*' };
  });
  return styled(spans, { bold: heading !== undefined });
}

/** A question that does not fit beside its state has a line of its own. */
function statusLines(
  row: WorkspaceView,
  status: RowStatus,
  theme: Theme,
  width: number,
  background: InkColor,
): Span[][] {
  const { state, label, note } = status;
  if (!state) return [note];
  const pill = [statePill(state, !!row.agent?.stale, theme, background, label)];
  const room = width - widthOf(pill) - 1;
  if (state === 'blocked' && widthOf(note) > room) return [pill, note];
  return [room >= Math.min(widthOf(note), MIN_MESSAGE_WIDTH) ? spaced(pill, note) : pill];
}

function helpersLine({ helpers: { running, finished } }: WorkspaceView, theme: Theme, hit?: SpanHit): Span[] {
  if (running + finished === 0) return [];
  const text = running > 0 ? `${counted(running, 'helper')} running` : `${counted(finished, 'helper')} finished`;
  return [{ text: `${theme.glyphs.helper} ${text}`, color: running > 0 ? theme.accent : theme.muted, hit }];
}

function entryLine({ key, value, icon, color, url, format }: StatusView, theme: Theme): Span[] {
  // An icon may also be a name, like `hammer`, which we have no picture for.
  const isGlyph = icon !== null && graphemesOf(icon).length === 1 && !theme.ascii;
  const look = { color: color ?? (url ? theme.accent : undefined), ...(url && { link: url }) };
  const lead = isGlyph ? { text: `${icon} `, color: color ?? theme.muted } : { text: `${key} ` };
  return [lead, ...styled(format === 'markdown' ? markdown(value, theme) : [{ text: value }], look)];
}

export function progressLine({ value, label, state }: ProgressView, width: number, theme: Theme): Span[] {
  const { glyphs } = theme;
  const color = { normal: theme.accent, paused: theme.warning, error: theme.danger }[state];
  const words = [value === null ? '' : `${Math.floor(value * 100)}%`, label, state === 'normal' ? '' : state];
  const text = { text: ` ${words.filter(Boolean).join(' ')}` };
  // Its length does not follow the number's, so that it holds still.
  const length = clamp(label || state !== 'normal' ? Math.floor(width / 3) : width - 5, 3, MAX_BAR_WIDTH);
  if (value === null) return [{ text: glyphs.dashedRule.repeat(length), color }, text];
  const done = Math.round(value * length);
  return [
    { text: glyphs.heavyRule.repeat(done), color },
    { text: glyphs.rule.repeat(length - done), color: theme.faint },
    text,
  ];
}

/** The end of a path says the most. */
function shortened(directory: string, width: number, theme: Theme): string {
  const names = directory.split('/');
  const forms = names.map((_, index) =>
    index ? `${theme.glyphs.ellipsis}/${names.slice(index).join('/')}` : directory,
  );
  return forms.find((text) => widthOf([{ text }]) <= width) ?? (names.at(-1) as string);
}

function locationLine(location: LocationView, row: WorkspaceView, width: number, theme: Theme): Span[] {
  const { directory, branch, dirty } = location;
  const { title, task, worktreePath } = row;
  // A worktree's folder is named for its branch, and so is its workspace until someone renames it.
  if (branch && branch === task?.branch) return branch === title ? [] : [{ text: branch }];
  if (worktreePath && branch === title) return dirty || location.hasCommits ? [{ text: 'changed' }] : [];
  const head: Span[] = branch ? [{ text: branch }, { text: dirty ? '*' : '', color: theme.warning }] : [];
  const room = width - (branch ? widthOf(head) + 1 : 0);
  if (directory === '~' || directory === title || (branch && room < MIN_DIRECTORY_WIDTH)) return head;
  const text = shortened(directory, room, theme);
  return branch ? [...head, gap(), { text, color: theme.fade(theme.muted, 0.25) }] : [{ text }];
}

function withReviewLink(
  line: (width: number) => Span[],
  hit: SpanHit,
  width: number,
  theme: Theme,
  background: InkColor,
): Span[] {
  const link = [
    gap(),
    { text: width >= MIN_WIDTH_FOR_REVIEW ? REVIEW : theme.glyphs.review, color: theme.accent, hit },
  ];
  return spread(styled(line(width - widthOf(link)), { color: theme.muted }), link, width, theme, background);
}

function taskLines(
  task: TaskView,
  hit: SpanHit | undefined,
  width: number,
  theme: Theme,
  background: InkColor,
): Span[][] {
  const work = styled(spaced(lineCounts(task, theme), commitsAhead(task, theme), mergedMark(task, theme)), { hit });
  const check = checkResult(task, theme);
  const hasLink = work.length > 0 && !task.merged;
  const fitsCheck = widthOf(spaced(work, check)) + (hasLink ? REVIEW.length + 1 : 0) <= width;
  const first = fitsCheck ? spaced(work, check) : work;
  const conflict = conflicts(task, theme, ' conflicts with');
  return [
    hit && hasLink ? withReviewLink(() => first, hit, width, theme, background) : first,
    fitsCheck ? [] : check,
    ...(widthOf(conflict) <= width
      ? [conflict]
      : [conflict.slice(0, 1), ...conflict.slice(1).map((names) => [gap(), names])]),
  ];
}

function pullRequestLine({ number, label, url, state, checks }: PullRequestView, theme: Theme): Span[] {
  const { glyphs } = theme;
  const marks = {
    pass: { text: ` ${glyphs.passed}`, color: theme.success },
    fail: { text: ` ${glyphs.failed}`, color: theme.danger },
    pending: { text: ` ${glyphs.busy}`, color: theme.warning },
  };
  const name = { text: `${label} #${number}`, link: url, color: state === 'open' ? theme.accent : theme.muted };
  return [name, { text: ` ${state}` }, ...(checks && state === 'open' ? [marks[checks]] : [])];
}

export interface DetailOptions {
  background?: InkColor;
  helpersHit?: SpanHit;
  /** Undefined where there is to be no link. */
  reviewHit?(location: LocationView): SpanHit | undefined;
}

/** In their order on the screen. */
export function detailLines(
  { features }: App,
  row: WorkspaceView,
  theme: Theme,
  width: number,
  { background, helpersHit, reviewHit }: DetailOptions = {},
): Span[][] {
  const { log, progress, task, locations } = row;
  const status = rowStatus(row, theme);
  const inTask = locations.find(({ branch }) => branch === task?.branch);
  const lines = [
    ...(status ? statusLines(row, status, theme, width, background) : []),
    ...(task ? taskLines(task, inTask && reviewHit?.({ ...inTask, hasCommits: true }), width, theme, background) : []),
    row.description ? [{ text: row.description, italic: true }] : undefined,
    helpersLine(row, theme, helpersHit),
    ...row.statuses.map((status) => entryLine(status, theme)),
    ...row.blocks.flatMap((block) => block.lines.map((line) => markdown(line, theme))),
    row.moreEntries > 0 ? [{ text: `+${row.moreEntries} more` }] : undefined,
    log && !status?.isLog ? logLine(log, theme) : undefined,
    progress ? progressLine(progress, width, theme) : undefined,
    ...locations.map((location) => {
      const line = (room: number): Span[] => locationLine(location, row, room, theme);
      const hit = location !== inTask && line(width).length > 0 && reviewHit?.(location);
      return hit ? withReviewLink(line, hit, width, theme, background) : line(width);
    }),
    ...row.pullRequests.map((request) => pullRequestLine(request, theme)),
    ...features.map(({ rowLine }) => rowLine?.(row, theme)),
  ];
  return lines.flatMap((line) => (line?.length ? [styled(line, { color: theme.muted })] : []));
}
