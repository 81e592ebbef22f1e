import { clamp } from '../../../base/geometry.ts';
import { counted } from '../../../base/wording/counted.ts';
import type {
  LocationView,
  LogView,
  ProgressView,
  PullRequestView,
  StatusView,
  WorkspaceView,
} from '../../../protocol/client-events.ts';
import type { App } from '../app.ts';
import { graphemesOf } from '../ink/to-cells.ts';
import type { InkColor, Theme } from '../theme.ts';
import { statePill } from './agent-look.ts';
import { gap, type Span, type SpanHit, spread, styled, widthOf } from './spans.ts';

/* The lines under a row's title. `width` shapes them, but never changes how many there are. */

const INLINE_MARKDOWN = /(\*\*[^*]+\*\*|`[^`]+`|\[[^\]]+\]\(https?:\/\/[^\s)]+\)|(?<!\w)\*[^*\s][^*]*\*)/;
const MIN_DIRECTORY_WIDTH = 5;
/** Less of a message than this says nothing. */
const MIN_MESSAGE_WIDTH = 12;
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

function logLine({ message, level, source }: LogView, theme: Theme): Span[] {
  const { glyphs } = theme;
  const marks = {
    info: [],
    progress: [{ text: `${glyphs.busy} `, color: theme.accent }],
    success: [{ text: `${glyphs.passed} `, color: theme.success }],
    warning: [{ text: '! ', color: theme.warning, bold: true }],
    error: [{ text: `${glyphs.failed} `, color: theme.danger }],
  };
  return [...marks[level], { text: source ? `${source}: ${message}` : message }];
}

/** An agent that works or waits comes before the latest notification, and one at rest after it. */
const showsAgent = ({ agent, notification }: WorkspaceView): boolean =>
  agent?.state === 'working' || agent?.state === 'blocked' || (!!agent?.state && !notification);

/** When the status line last changed. Null if there is none. */
export function statusTime(row: WorkspaceView): number | null {
  const { agent, statusChangedAt } = row;
  if (!agent?.state) return statusChangedAt;
  return showsAgent(row) ? agent.since : Math.max(agent.since, statusChangedAt ?? 0);
}

function statusLine(row: WorkspaceView, theme: Theme, width: number, background: InkColor): Span[] | undefined {
  const { agent, notification, unreadCount, log } = row;
  if (agent?.state && showsAgent(row)) {
    const pill = statePill(agent.state, agent.stale, theme, background);
    const note = agent.progress === null ? agent.message : `${Math.round(agent.progress * 100)}%`;
    const fits = note && width - widthOf([pill]) > Math.min(note.length, MIN_MESSAGE_WIDTH);
    return fits ? [pill, { text: ` ${note}` }] : [pill];
  }
  if (notification) return [{ text: notification, color: unreadCount > 0 ? undefined : theme.muted }];
  return log ? logLine(log, theme) : undefined;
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

function locationLine({ directory, branch, dirty }: LocationView, title: string, width: number, theme: Theme): Span[] {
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
    { text: width >= MIN_WIDTH_FOR_REVIEW ? 'Review' : theme.glyphs.review, color: theme.accent, hit },
  ];
  return spread(styled(line(width - widthOf(link)), { color: theme.muted }), link, width, theme, background);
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

interface DetailOptions {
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
  const { log, progress } = row;
  const lines = [
    statusLine(row, theme, width, background),
    row.description ? [{ text: row.description, italic: true }] : undefined,
    helpersLine(row, theme, helpersHit),
    ...row.statuses.map((status) => entryLine(status, theme)),
    ...row.blocks.flatMap((block) => block.lines.map((line) => markdown(line, theme))),
    row.moreEntries > 0 ? [{ text: `+${row.moreEntries} more` }] : undefined,
    log && (row.notification || showsAgent(row)) ? logLine(log, theme) : undefined,
    progress ? progressLine(progress, width, theme) : undefined,
    ...row.locations.map((location) => {
      const line = (room: number): Span[] => locationLine(location, row.title, room, theme);
      const hit = reviewHit?.(location);
      return hit ? withReviewLink(line, hit, width, theme, background) : line(width);
    }),
    ...row.pullRequests.map((request) => pullRequestLine(request, theme)),
    ...features.map(({ rowLine }) => rowLine?.(row, theme)),
  ];
  return lines.flatMap((line) => (line?.length ? [styled(line, { color: theme.muted })] : []));
}
