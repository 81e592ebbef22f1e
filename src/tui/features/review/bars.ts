import { counted } from '../../../base/wording/counted.ts';
import type { ReviewView } from '../../../protocol/review.ts';
import type { Cells } from '../../../vt/cells.ts';
import { BOLD } from '../../../vt/style.ts';
import { blanks, cellsOf, joined, lengthOf, padded, restyled, wrapWords } from '../../core/cells/lines.ts';
import { styleOf } from '../../core/cells/styles.ts';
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
  return revert.kind === 'undo' ? 'Undo file revert' : 'Revert files to before last turn';
}

export function headerBars(view: ReviewView, width: number, theme: Theme): Bar[] {
  const { mode, revert, baseBranch, problem } = view;
  const tab = (label: string, isOn: boolean): Button => ({
    cells: cellsOf(` ${label} `, isOn ? styleOf(undefined, theme.selection, BOLD) : styleOf(theme.muted)),
    key: isOn ? undefined : 'm',
  });
  const modes = [{ cells: blanks(1) }, tab('Uncommitted', mode !== 'branch'), tab('Branch', mode === 'branch')];
  const base = mode === 'branch' ? [{ cells: cellsOf(` from ${baseBranch} `, styleOf(theme.accent)), key: 'B' }] : [];
  const button = (label: string): Bar => {
    const style = styleOf(revert.kind === 'undo' ? theme.warning : undefined, theme.raised);
    return revert.kind === 'none' ? [] : [{ cells: cellsOf(` ${label} `, style), key: 'R' }, { cells: blanks(1) }];
  };
  const short = button(revert.kind === 'undo' ? 'Undo revert' : 'Revert turn');
  const choices: [Bar, Bar][] = [
    [[...modes, ...base], button(revertLabel(view))],
    [[...modes, ...base], short],
    [modes, short],
    [modes, []],
  ];
  const skipped = revert.kind === 'none' && revert.reason && `The last turn has no checkpoint: ${revert.reason}`;
  const warnings = [problem, skipped].flatMap((text) =>
    text ? wrapWords(cellsOf(text, styleOf(theme.warning)), width - 4).slice(0, MAX_WARNING_ROWS) : [],
  );
  const mark = (index: number): Cells => cellsOf(index === 0 ? ' ! ' : '   ', styleOf(theme.warning, undefined, BOLD));
  return [spread(choices, width), ...warnings.map((row, index) => [{ cells: joined(mark(index), row) }])];
}

export interface FooterState {
  view: ReviewView;
  item: Item | undefined;
  hasRange: boolean;
  focused: boolean;
  /** How far down the view is, from 0 to 1. Undefined if all of the diff shows. */
  progress: number | undefined;
}

function hintsFor({ item, hasRange }: FooterState): string[] {
  if (hasRange) return ['c comment', 'Escape cancel'];
  if (item?.kind === 'comment') return ['Enter edit', 'x delete'];
  if (item?.kind === 'line') return ['c comment', 'v range', 'f files'];
  return item?.file ? ['Enter open', '] next file', 'm mode'] : ['m mode', 'r refresh'];
}

export function footerBar(state: FooterState, width: number, theme: Theme): Bar {
  const { view, focused, progress } = state;
  const hints = (focused ? [...hintsFor(state), '? more'] : []).map((hint): Button => {
    const key = hint.slice(0, hint.indexOf(' '));
    const label = cellsOf(`${hint.slice(key.length)} `, styleOf(theme.muted));
    return { cells: joined(cellsOf(` ${keyLabel(key, theme.ascii)}`, styleOf(theme.accent)), label), key };
  });
  const percent = progress === undefined ? '' : ` ${Math.floor(progress * 100)}%`.padStart(5);
  const end = { cells: cellsOf(`${percent} `, styleOf(theme.muted)) };
  const { length } = view.comments;
  const send = (label: string): Bar => {
    const cells = cellsOf(` ${focused ? 'S ' : ''}Send ${label} `, styleOf(theme.onAccent, theme.accent, BOLD));
    return length > 0 ? [{ cells, key: 'S' }, end] : [end];
  };
  // The last hint leads to all the others, so it goes last.
  const fewer = hints.map((_, count): [Bar, Bar] => [
    [...hints.slice(0, -1 - count), ...hints.slice(-1)],
    send(`${length}`),
  ]);
  return spread([[hints, send(counted(length, 'comment'))], ...fewer, [[], send(`${length}`)]], width);
}
