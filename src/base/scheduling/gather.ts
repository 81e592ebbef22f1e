import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 2;

/** Collects pieces that take work to make: at once if that is quick, else in slices between which terminals run. */
export function gather<Piece, Result>(
  pieces: Iterator<Piece>,
  finish: (all: Piece[]) => Result,
): Result | Promise<Result> {
  const all: Piece[] = [];
  const isDoneAfterSlice = (): boolean => {
    const deadline = performance.now() + SLICE_MS;
    for (let piece = pieces.next(); !piece.done; piece = pieces.next()) {
      all.push(piece.value);
      if (performance.now() > deadline) return false;
    }
    return true;
  };
  const resume = async (): Promise<Result> => {
    do await nextTurn();
    while (!isDoneAfterSlice());
    return finish(all);
  };
  return isDoneAfterSlice() ? finish(all) : resume();
}
