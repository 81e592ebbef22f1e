import type { Screen } from './xterm/screen.ts';

/** A push onto a full stack drops its oldest entry. */
const MAX_STACK_DEPTH = 16;
const KNOWN_FLAGS = 0b11111;
/** XTMODKEYS' number for modifyOtherKeys. */
const OTHER_KEYS = 4;

export interface KeyModesState {
  /** The kitty keyboard flags of each screen. The last entry is in force. */
  normal: number[];
  alternate: number[];
  modifyOtherKeys: number;
}

const initialState = (): KeyModesState => ({ normal: [0], alternate: [0], modifyOtherKeys: 0 });

/** How a program has asked for its keys: the kitty keyboard protocol, and xterm's modifyOtherKeys. */
export class KeyModes {
  state = initialState();

  constructor(private readonly screen: Screen) {
    screen.onCsi({ prefix: '>', final: 'u' }, ([flags = 0]) => {
      if (this.stack.push(flags & KNOWN_FLAGS) > MAX_STACK_DEPTH) this.stack.shift();
    });
    screen.onCsi({ prefix: '<', final: 'u' }, ([count]) => {
      this.stack.splice(-(count || 1));
      if (this.stack.length === 0) this.stack.push(0);
    });
    screen.onCsi({ prefix: '=', final: 'u' }, ([flags = 0, how]) => {
      const changed = [flags, this.flags | flags, this.flags & ~flags][(how || 1) - 1] ?? this.flags;
      this.stack[this.stack.length - 1] = changed & KNOWN_FLAGS;
    });
    screen.onCsi({ prefix: '?', final: 'u' }, () => screen.reply(`\x1b[?${this.flags}u`));

    screen.onCsi({ prefix: '>', final: 'm' }, ([resource, level]) => {
      if (resource === OTHER_KEYS) this.state.modifyOtherKeys = Math.min(level ?? 0, 2);
      else if (resource === 0 && level === undefined) this.state.modifyOtherKeys = 0;
    });
    screen.onCsi({ prefix: '>', final: 'n' }, ([resource]) => {
      if (resource === OTHER_KEYS) this.state.modifyOtherKeys = 0;
    });
    screen.onCsi({ prefix: '?', final: 'm' }, ([resource]) => {
      if (resource === OTHER_KEYS) screen.reply(`\x1b[>${OTHER_KEYS};${this.state.modifyOtherKeys}m`);
    });
    // The alternate screen starts empty each time, so one program's flags never reach the next.
    screen.xterm.buffer.onBufferChange(() => {
      this.state.alternate = [0];
    });
  }

  get flags(): number {
    return this.stack.at(-1) ?? 0;
  }

  reset(): void {
    this.state = initialState();
  }

  private get stack(): number[] {
    return this.screen.isAlternate ? this.state.alternate : this.state.normal;
  }
}
