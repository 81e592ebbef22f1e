import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 2;

/** Joins text that takes work to make: at once if that is quick, else in slices between which other terminals run. */
export function gather<Result>(pieces: Iterator<string>, finish: (text: string) => Result): Result | Promise<Result> {
  let text = '';
  const isDoneAfterSlice = (): boolean => {
    const deadline = performance.now() + SLICE_MS;
    for (let piece = pieces.next(); !piece.done; piece = pieces.next()) {
      text += piece.value;
      if (performance.now() > deadline) return false;
    }
    return true;
  };
  const carryOn = async (): Promise<Result> => {
    do await nextTurn();
    while (!isDoneAfterSlice());
    return finish(text);
  };
  return isDoneAfterSlice() ? finish(text) : carryOn();
}
