import { type TerminalState, VirtualTerminal } from './terminal.ts';
import type { ScreenState } from './xterm/screen.ts';
import { EMPTY_ROW, type RowState } from './xterm/snapshot.ts';

export type SavedRow = RowState;
export type ScreenName = 'normal' | 'alternate';

const DEAF = { reply: (): void => {}, title: (): void => {}, bell: (): void => {} };

export const savedRows = (screen: ScreenState, name: ScreenName): SavedRow[] => screen.xterm[name].rows;

export function withRows(screen: ScreenState, rowsOf: (name: ScreenName) => SavedRow[]): ScreenState {
  const buffer = (name: ScreenName) => ({ ...screen.xterm[name], rows: rowsOf(name) });
  return { ...screen, xterm: { ...screen.xterm, normal: buffer('normal'), alternate: buffer('alternate') } };
}

/** For a program that goes on, when nothing that it printed may be kept. */
export function withoutText(state: TerminalState): TerminalState {
  const { screen, history } = state;
  const stream = { openSequence: null, backlog: '', partialCharacter: [], joinState: 0 };
  const { firstId, lineCount } = history.chunks.at(-1) as TerminalState['history']['chunks'][number];
  const endId = firstId + lineCount;
  return {
    ...state,
    screen: withRows({ ...screen, stream }, (name) => savedRows(screen, name).map(() => EMPTY_ROW)),
    history: {
      firstId: endId,
      chunks: [{ firstId: endId, lineCount: 0, data: Buffer.alloc(0), deflated: false }],
      openLine: null,
    },
    promptIds: [],
  };
}

/** For a new program: the history and the normal screen, with every mode reset and the cursor below the text. */
export function textOnly(state: TerminalState): TerminalState {
  const blank = new VirtualTerminal(state.screen, 0, DEAF);
  const fresh = blank.save();
  blank.dispose();
  const { rows } = state.screen.xterm.normal;
  const y = Math.max(
    0,
    rows.findLastIndex(({ runs }) => runs.length > 0),
  );
  Object.assign(fresh.screen.xterm.normal, { rows, y });
  return { ...fresh, history: state.history, promptIds: state.promptIds };
}

/** The terminal after more output and changes of size. No query is answered, and nothing rings, copies or notifies. */
export function replayed(
  state: TerminalState,
  steps: (Uint8Array | { cols: number; rows: number })[],
  historyLimit: number,
): TerminalState {
  const vt = new VirtualTerminal(state.screen, historyLimit, DEAF);
  vt.load(state);
  for (const step of steps) {
    if (step instanceof Uint8Array) vt.write(step);
    else vt.resize(step.cols, step.rows);
  }
  const after = vt.save();
  vt.dispose();
  return after;
}
