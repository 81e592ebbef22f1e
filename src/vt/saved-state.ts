import { type TerminalState, VirtualTerminal } from './terminal.ts';
import { EMPTY_ROW } from './xterm/snapshot.ts';

/* The two halves of a saved terminal: what a program has printed, and how it has set the terminal up. */

const DEAF = { reply: (): void => {}, title: (): void => {}, bell: (): void => {} };

/** For a program that goes on, when nothing that it printed may be kept. */
export function withoutText(state: TerminalState): TerminalState {
  const { screen, history } = state;
  const [normal, alternate] = [screen.xterm.normal, screen.xterm.alternate].map((buffer) => ({
    ...buffer,
    rows: buffer.rows.map(() => EMPTY_ROW),
  })) as [typeof screen.xterm.normal, typeof screen.xterm.normal];
  const stream = { openSequence: null, backlog: '', partialCharacter: [], joinState: 0 };
  const { firstId, lineCount } = history.chunks.at(-1) as TerminalState['history']['chunks'][number];
  const endId = firstId + lineCount;
  return {
    ...state,
    screen: { ...screen, stream, xterm: { ...screen.xterm, normal, alternate } },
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
