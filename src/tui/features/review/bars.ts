import { counted } from '../../../base/wording/counted.ts';
import type { TaskView } from '../../../protocol/client-events.ts';
import type { ReviewView } from '../../../protocol/review.ts';
import type { Cells } from '../../../vt/cells.ts';
import { BOLD } from '../../../vt/style.ts';
import { blanks, cellsOf, joined, lengthOf, padded, restyled, wrapWords } from '../../core/cells/lines.ts';
import { styleOf } from '../../core/cells/styles.ts';
import { elapsedSince } from '../../core/components/elapsed.ts';
import { keyLabel } from '../../core/components/key-hints.tsx';
import type { Theme } from '../../core/theme.ts';
import type { Item } from './items.ts';

/* The rows above and below the diff. */

const MAX_WARNING_ROWS = 3;

/** A click on it presses its key. */
export interface Button {
  cells: Cells;
  key?: string;
}

export type Bar = Button[];

const cellsOfBar = (bar: Bar): Cells => joined(...bar.map(({ cells }) => cells));

export function drawBar(bar: Bar, width: number, theme: Theme): Cells {
  const { bg } = styleOf(undefined, theme.panel);
  return restyled(padded(cellsOfBar(bar), width), (style) => (style.bg ? style : { ...style, bg }));
}

export function keyAt(bar: Bar, x: number): string | undefined {
  let end = 0;
  return bar.find(({ cells }) => {
    end += lengthOf(cells);
    return x < end;
  })?.key;
}

/** The first pair of ends that fits, else the last. */
function spread(choices: [Bar, Bar][], width: number): Bar {
  const spare = ([left, right]: [Bar, Bar]): number => width - lengthOf(cellsOfBar([...left, ...right]));
  const choice = choices.find((each) => spare(each) >= 0) ?? (choices.at(-1) as [Bar, Bar]);
  return [...choice[0], { cells: blanks(spare(choice)) }, ...choice[1]];
}

export function revertLabel({ revert }: ReviewView): string {
  return revert.kind === 'undo' ? 'Undo the revert' : 'Revert the last turn';
}

const TABS = [
  { modes: ['task', 'branch'], key: 'a', labels: ['Whole task', 'Task'] },
  { modes: ['turn'], key: 't', labels: ['Last turn', 'Turn'] },
  { modes: ['new'], key: 's', labels: ['Since review', 'New'] },
  { modes: ['uncommitted'], key: 'm', labels: ['Uncommitted', 'Uncommitted'] },
];

function tabs({ mode }: ReviewView, isShort: boolean, theme: Theme): Bar {
  return TABS.filter(({ key, modes }) => key !== 'm' || modes.includes(mode)).map(({ modes, key, labels }) => {
    const isOn = modes.includes(mode);
    const style = isOn ? styleOf(undefined, theme.selection, BOLD) : styleOf(theme.muted);
    const hint = cellsOf(isShort ? '' : ` ${key}`, styleOf(theme.accent, isOn ? theme.selection : undefined));
    return { cells: joined(hint, cellsOf(` ${labels[Number(isShort)]} `, style)), key: isOn ? undefined : key };
  });
}

/** What the files are compared with. */
function origin({ mode, baseBranch, since }: ReviewView, theme: Theme): Bar {
  const text = (words: string, key?: string): Bar => [{ cells: cellsOf(`  ${words} `, styleOf(theme.muted)), key }];
  if (mode === 'task' || mode === 'branch') return text(`from ${baseBranch}`, 'B');
  if (since === undefined) return mode === 'new' ? text('first review') : [];
  const elapsed = elapsedSince(since);
  return text(elapsed === 'now' ? 'just now' : `${elapsed} ago`);
}

function landButton(task: TaskView | undefined, theme: Theme): Bar {
  if (!task) return [];
  const state = task.merged ? 'Merged' : task.step;
  if (state) return [{ cells: cellsOf(` ${state} `, styleOf(theme.muted)) }];
  return [{ cells: cellsOf('  L Land  ', styleOf(theme.onAccent, theme.accent, BOLD)), key: 'L' }];
}

export interface HeaderState {
  view: ReviewView;
  task: TaskView | undefined;
  conflictCount: number;
}

function warningsOf({ view: { problem, revert }, task, conflictCount }: HeaderState): string[] {
  return [
    conflictCount > 0 && `${counted(conflictCount, 'file')} with conflicts to resolve`,
    conflictCount === 0 && task?.conflictsWith[0] && `Conflicts with ${task.conflictsWith.join(', ')}`,
    task?.problem,
    problem,
    revert.kind === 'none' && revert.reason && `The last turn has no checkpoint: ${revert.reason}`,
  ].filter((text): text is string => Boolean(text));
}

export function headerBars(state: HeaderState, width: number, theme: Theme): Bar[] {
  const { view, task } = state;
  const { kind } = view.revert;
  const land = landButton(task, theme);
  const undoes = kind === 'undo';
  const label = cellsOf(undoes ? ' Undo revert  ' : ' Revert turn  ', styleOf(undoes ? theme.warning : theme.muted));
  const revert = kind === 'none' ? [] : [{ cells: label, key: 'R' }];
  const [long, short] = [tabs(view, false, theme), tabs(view, true, theme)];
  const choices: [Bar, Bar][] = [
    [
      [...long, ...origin(view, theme)],
      [...revert, ...land],
    ],
    [[...long, ...origin(view, theme)], land],
    [long, land],
    [[...short, ...origin(view, theme)], land],
    [short, land],
  ];
  const warnings = warningsOf(state).flatMap((text) =>
    wrapWords(cellsOf(text, styleOf(theme.warning)), width - 4).slice(0, MAX_WARNING_ROWS),
  );
  const mark = (index: number): Cells => cellsOf(index === 0 ? ' ! ' : '   ', styleOf(theme.warning, undefined, BOLD));
  return [spread(choices, width), ...warnings.map((row, index) => [{ cells: joined(mark(index), row) }])];
}

export interface FooterState {
  view: ReviewView;
  item: Item;
  /** This person has discarded a hunk, and not put it back. */
  canUndo: boolean;
  hasRange: boolean;
  focused: boolean;
  /** How far down the view is, from 0 to 1. Undefined if all of the diff shows. */
  progress: number | undefined;
}

function hintsFor({ item, hasRange }: FooterState): string[] {
  if (hasRange) return ['c comment', 'Escape cancel'];
  if (item.kind === 'comment') return ['Enter edit', 'x delete'];
  if (item.file?.status === 'conflicted') return ['e resolve', 'c comment', '] next file'];
  if (item.kind === 'line') return ['c comment', 'V viewed', 'X discard', 'e edit', 'v range', 'f files'];
  if (item.file) return ['Enter open', 'V viewed', '] next file', 'f files'];
  return item.kind === 'link' ? ['Enter open', '] next file'] : ['r refresh', 'q close'];
}

export function footerBar(state: FooterState, width: number, theme: Theme): Bar {
  const { view, focused, progress, canUndo } = state;
  const hints = (focused ? [...(canUndo ? ['U undo'] : []), ...hintsFor(state), '? more'] : []).map((hint): Button => {
    const key = hint.slice(0, hint.indexOf(' '));
    const label = cellsOf(`${hint.slice(key.length)} `, styleOf(theme.muted));
    return { cells: joined(cellsOf(` ${keyLabel(key, theme.ascii)}`, styleOf(theme.accent)), label), key };
  });
  const percent = progress === undefined ? '' : ` ${Math.floor(progress * 100)}%`.padStart(5);
  const end = { cells: cellsOf(`${percent} `, styleOf(theme.muted)) };
  const { length } = view.comments;
  const send = (label: string): Bar => {
    const cells = cellsOf(` ${focused ? 'S ' : ''}Send ${label} `, styleOf(theme.accent, theme.selection, BOLD));
    return length > 0 ? [{ cells, key: 'S' }, end] : [end];
  };
  // The last hint leads to all the others, so it goes last.
  const fewer = hints.map((_, count): [Bar, Bar] => [
    [...hints.slice(0, -1 - count), ...hints.slice(-1)],
    send(`${length}`),
  ]);
  return spread([[hints, send(counted(length, 'comment'))], ...fewer, [[], send(`${length}`)]], width);
}
