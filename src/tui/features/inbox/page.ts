import { counted } from '../../../base/wording/counted.ts';
import type { ChoiceView } from '../../../protocol/agents.ts';
import type { InboxEntry } from '../../../protocol/client-events.ts';
import { statePill } from '../../core/components/agent-look.ts';
import { gap, type Span, spread, styled } from '../../core/components/spans.ts';
import { changesOf, filled, type Line, type Look, logo, slab, wrapped } from './parts.ts';

/** The live screen gives way to a question, down to nothing. To a reply it yields only this share of the page. */
const REPLY_SHARE = 0.4;
const MIN_LIVE_ROWS = 3;

export interface PageLook extends Look {
  height: number;
  scroll: number;
  isAnswered: boolean;
  /** The question or the reply, wrapped to `textWidth`. */
  text: string[];
}

export interface Page {
  /** The live screen has the rest of the height. */
  lines: Line[];
  /** How many lines of the text are in view or above it. */
  textShown: number;
  /** How many lines scroll by at once, and the furthest that they can. */
  step: number;
  maxScroll: number;
}

export const textWidth = (pageWidth: number): number => Math.max(2, pageWidth - 4);

function heading(entry: InboxEntry, { theme, width }: Look): Line[] {
  const { title, agent, branch, task, sessionName } = entry;
  const pill = agent.state ? [gap(), statePill(agent.state, false, theme, undefined)] : [];
  const place = branch === title ? undefined : (branch ?? undefined);
  const facts = [agent.name, place, /^\d+$/.test(sessionName) ? `session ${sessionName}` : sessionName].filter(Boolean);
  const trouble = task?.problem ?? (task?.conflictsWith.length ? `Conflicts with ${task.conflictsWith[0]}` : undefined);
  const note = trouble
    ? { text: trouble, color: theme.danger }
    : { text: task?.step ?? facts.join(` ${theme.glyphs.separator} `), color: theme.muted };
  return [
    spread([gap(), logo(entry, theme), { text: ` ${title}`, bold: true }], pill, width - 1, theme, undefined),
    spread([gap(3), note], [gap(), ...changesOf(entry, theme)], width - 1, theme, undefined),
    [],
  ];
}

function choiceLines({ label, detail }: ChoiceView, index: number, look: Look): Line[] {
  const { theme, width, touch } = look;
  const command = { name: String(index + 1) };
  const room = Math.max(2, width - (touch ? 8 : 6));
  const isInline = !detail || label.length + detail.length + 2 <= room;
  const texts: Line[] = wrapped(label, room).map((text) => [{ text }]);
  if (isInline) texts.at(-1)?.push({ text: detail ? `  ${detail}` : '', color: theme.muted });
  else texts.push(...wrapped(detail, room).map((text) => [{ text, color: theme.muted }]));
  const key: Span = { text: ` ${command.name} `, color: theme.accent, bold: true };
  const lines = texts.map((text, y) =>
    touch ? [y ? gap(3) : key, ...text] : [gap(), y ? gap(3) : { ...key, background: theme.raised }, gap(), ...text],
  );
  if (touch) return slab(lines, { ...look, width: width - 2 }, command).map((line) => [gap(), ...line]);
  return lines.map((line) => styled(filled(line, width), { hit: look.hit(command) }));
}

function moreLines(hidden: number, look: Look): Line[] {
  const { theme, width, touch } = look;
  const words =
    hidden > 0
      ? `${theme.glyphs.moreBelow} ${counted(hidden, 'more line')}`
      : `${theme.glyphs.moreAbove} Back to the start`;
  const line = [{ text: ` ${words}`, color: theme.accent }];
  const command = { name: 'Space' };
  if (touch) return slab([line], { ...look, width: width - 2 }, command).map((each) => [gap(), ...each]);
  return [styled([...line, { text: '  Space', color: theme.muted }], { hit: look.hit(command) })];
}

/** One agent: its question or its last reply, and the choices. */
export function pageOf(entry: InboxEntry, look: PageLook): Page {
  const { theme, width, height, text, isAnswered } = look;
  const { question, group } = entry;
  const top = heading(entry, look);
  const bar = {
    text: ` ${theme.glyphs.colorBar}`,
    color: question ? theme.warning : group === 'failed' ? theme.danger : theme.faint,
  };
  const after: Line[] = isAnswered
    ? [[], [{ text: ` ${theme.glyphs.passed} Answered`, color: theme.success }]]
    : question?.id
      ? [...(look.touch ? [] : [[]]), ...question.choices.flatMap((choice, index) => choiceLines(choice, index, look))]
      : [];
  const length = text.length + after.length;
  const room = Math.max(2, question ? height - top.length : Math.floor(height * REPLY_SHARE));
  const shown = length <= room ? length : Math.max(1, room - moreLines(0, look).length);
  const maxScroll = length - shown;
  const scroll = Math.min(look.scroll, maxScroll);
  const body = Array.from({ length: shown }, (_, y): Line => {
    const own = text[scroll + y];
    return own === undefined ? (after[scroll + y - text.length] as Line) : [bar, { text: own, bold: !!question }];
  });
  const lines = [...top, ...body, ...(maxScroll > 0 ? moreLines(maxScroll - scroll, look) : [])];
  if (length > 0 && !look.touch) lines.push([]);
  const rule = (cells: number): Span => ({ text: theme.glyphs.rule.repeat(Math.max(0, cells)), color: theme.faint });
  if (height - lines.length > MIN_LIVE_ROWS)
    lines.push([gap(), rule(2), { text: ' Live ', color: theme.muted }, rule(width - 10)]);
  else while (lines.length < height) lines.push([]);
  return { lines: lines.slice(0, height), textShown: scroll + shown, step: shown, maxScroll };
}
