import { choiceMeaning } from '../../../agents/kit/screen.ts';
import type { ChoiceView } from '../../../protocol/agents.ts';
import type { InboxEntry, InboxGroup } from '../../../protocol/client-events.ts';
import { stateLook } from '../../core/components/agent-look.ts';
import { elapsedSince } from '../../core/components/elapsed.ts';
import { gap, type Span, spread, styled, widthOf } from '../../core/components/spans.ts';
import type { Theme } from '../../core/theme.ts';
import { changesOf, type Line, type Look, logo, wrapped } from './parts.ts';

const HEADINGS: Record<InboxGroup, [text: string, color: 'warning' | 'danger' | 'success' | 'muted']> = {
  blocked: ['Needs input', 'warning'],
  failed: ['Failed', 'danger'],
  finished: ['Finished', 'success'],
  other: ['Others', 'muted'],
};
/** The pointer and the logo, and a cell at the end. */
const MARGINS = 4;

export interface ListLook extends Look {
  selectedId: string | undefined;
  /** A blank line follows each row. */
  isAiry: boolean;
  namesSessions: boolean;
  isAnswered(entry: InboxEntry): boolean;
}

/** A line of the list. It is drawn only if it is in view. */
export interface ListLine {
  surfaceId?: string;
  draw(): Line;
}

export const rowShowsQuestion = ({ question }: InboxEntry, width: number): boolean =>
  !!question && question.text.length <= width && wrapped(question.text, width - MARGINS).length === 1;

/** All of them if they fit. Else a permission shows its plain yes and no. */
function choiceSpans(choices: ChoiceView[], room: number, theme: Theme): Span[] {
  const spans = (key: string | number, label = ''): Span[] => [
    { text: String(key), color: theme.accent },
    { text: ` ${label.replace(/ \(.*\)$/, '')}  `, color: theme.muted },
  ];
  const all = choices.flatMap(({ label, isTyped }, index) => (isTyped ? [] : spans(index + 1, label)));
  const [yes, no] = [choiceMeaning('yes', choices), choiceMeaning('no', choices)];
  if (widthOf(all) - 2 <= room || yes < 0 || no < 0) return all;
  const more = { text: choices.length > 2 ? `${choices.length - 2} more` : '', color: theme.muted };
  return [...spans('y', 'Yes'), ...spans('n', 'No'), more];
}

function titleEnd(entry: InboxEntry, { theme, namesSessions, width }: ListLook): Span[] {
  const { group, agent, sessionName } = entry;
  const state = group === 'other' && agent.state ? stateLook(agent.state, theme) : undefined;
  const parts: Span[][] = [
    width >= 44 ? changesOf(entry, theme) : [],
    namesSessions && width >= 44 ? [{ text: sessionName.slice(0, 12), color: theme.muted }] : [],
    [
      ...(state ? [{ text: `${state.mark} `, color: state.color }] : []),
      { text: elapsedSince(agent.since).padStart(3), color: group === 'blocked' ? theme.warning : theme.muted },
    ],
  ];
  return parts.flatMap((part) => (part.length > 0 ? [gap(2), ...part] : []));
}

function rowLines(entry: InboxEntry, look: ListLook): ListLine[] {
  const { theme, width, touch, isAiry } = look;
  const { surfaceId, title, group, question, reply, agent } = entry;
  const isSelected = surfaceId === look.selectedId;
  const background = isSelected ? theme.selection : undefined;
  const hit = look.hit({ name: 'select', surfaceId });
  const line = (left: () => Span[], right?: () => Span[]): ListLine => ({
    surfaceId,
    draw() {
      const pointer = { text: isSelected ? theme.glyphs.pointer : ' ', color: theme.accent };
      const inner = spread(left(), right?.() ?? [], width - 2, theme, background);
      return styled([pointer, ...inner, gap()], { background, hit });
    },
  });
  const isAnswered = look.isAnswered(entry);
  const words =
    question?.text ?? reply ?? (touch || group !== 'other' ? stateLook(agent.state ?? 'idle', theme).label : '');
  const wordsColor = group === 'failed' ? theme.danger : question && !isAnswered ? undefined : theme.muted;
  const lines = [
    line(
      () => [logo(entry, theme), { text: ` ${title}`, bold: group !== 'other' }],
      () => titleEnd(entry, look),
    ),
  ];
  if (words)
    lines.push(line(() => [gap(2), { text: words.slice(0, 4 * width).replace(/\s+/g, ' '), color: wordsColor }]));
  if (isAnswered) lines.push(line(() => [{ text: `  ${theme.glyphs.passed} Answered`, color: theme.success }]));
  else if (question?.id) lines.push(line(() => [gap(2), ...choiceSpans(question.choices, width - MARGINS, theme)]));
  return isAiry ? [...lines, { surfaceId, draw: () => [{ ...gap(width), hit }] }] : lines;
}

export function listLines(entries: InboxEntry[], look: ListLook): ListLine[] {
  const { theme, isAiry } = look;
  return entries.flatMap((entry, index) => {
    const { group, surfaceId } = entry;
    if (entries[index - 1]?.group === group) return rowLines(entry, look);
    const [text, color] = HEADINGS[group];
    const draw = (): Line => [
      { text: ` ${text}`, color: theme[color], bold: true },
      { text: ` ${entries.filter((other) => other.group === group).length}`, color: theme.muted },
    ];
    const space = (index === 0) === isAiry ? [{ draw: () => [] }] : [];
    return [...space, { surfaceId, draw }, ...rowLines(entry, look)];
  });
}
