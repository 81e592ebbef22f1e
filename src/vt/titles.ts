import type { Screen } from './xterm/screen.ts';

const MAX_TITLE_LENGTH = 512;
const MAX_STACK_DEPTH = 10;
/** In XTWINOPS, 0 means both the title and the icon's name. We keep no icon name. */
const ICON_ONLY = 1;

export interface TitlesState {
  current: string;
  stack: string[];
}

/** The title that a program has set, and those that it has pushed. */
export class Titles {
  state: TitlesState = { current: '', stack: [] };

  constructor(
    screen: Screen,
    private readonly onChange: (title: string) => void,
  ) {
    // Copied, since a slice would keep the whole of a huge title alive.
    const set = (data: string): void => this.set(Buffer.from(data.slice(0, MAX_TITLE_LENGTH)).toString());
    screen.onOsc(0, set);
    screen.onOsc(1, () => {});
    screen.onOsc(2, set);
  }

  push(which: number): void {
    const { stack, current } = this.state;
    if (which !== ICON_ONLY && stack.push(current) > MAX_STACK_DEPTH) stack.shift();
  }

  pop(which: number): void {
    const title = which === ICON_ONLY ? undefined : this.state.stack.pop();
    if (title !== undefined) this.set(title);
  }

  private set(title: string): void {
    this.state.current = title;
    this.onChange(title);
  }
}
