import type { KeyPress } from '../../core/ink/keys.ts';
import { copyClean, copyReply } from './agent-text.ts';
import { COMMANDS } from './commands.ts';
import { HistoryView } from './history-view.ts';
import { type Jump, jump } from './motions.ts';
import { Search } from './search.ts';
import type { ModeKeys } from './viewport.ts';

const MAX_COUNT = 999_999;

const JUMP_KEYS: Record<string, Omit<Jump, 'character'>> = {
  f: { step: 1, stopsShort: false },
  F: { step: -1, stopsShort: false },
  t: { step: 1, stopsShort: true },
  T: { step: -1, stopsShort: true },
};

/** The keys that do more than change the view. */
const KEYS = {
  vi: { copy: ['Enter', 'y', 'C-j'], leave: ['q', 'C-c'] },
  emacs: { copy: ['M-w', 'C-w', 'Enter'], leave: ['q', 'C-c', 'Escape'] },
};

/** Reads the keys of copy mode: counts, jumps that wait for a character, searches, and the table of commands. */
class CopyKeys {
  /** The count that is being typed, or 0. */
  count = 0;

  private awaited: (Omit<Jump, 'character'> & { count: number }) | undefined;
  private lastJump: Jump | undefined;

  constructor(private readonly view: CopyView) {}

  /** The next key is a character to search for or jump to. */
  get awaitsText(): boolean {
    return this.awaited !== undefined || this.view.search.prompt !== undefined;
  }

  press(keys: ModeKeys, key: KeyPress): unknown {
    const { view, awaited } = this;
    const { search } = view;
    const { name, text } = key;
    if (search.prompt) return search.press(search.prompt, key);
    search.missing = undefined;
    if (awaited) {
      this.awaited = undefined;
      if (!text) return undefined;
      this.lastJump = { ...awaited, character: text };
      return this.jump(this.lastJump, awaited.count, false);
    }
    if (keys === 'vi' && /^\d$/.test(name) && (name !== '0' || this.count > 0)) {
      this.count = Math.min(MAX_COUNT, this.count * 10 + Number(name));
      return undefined;
    }
    return this.run(keys, name, this.takeCount());
  }

  takeCount(): number {
    const count = this.count || 1;
    this.count = 0;
    return count;
  }

  /** Does what a key does by default. */
  run(keys: ModeKeys, name: string, count: number): unknown {
    const { view, lastJump } = this;
    const { copy, leave } = KEYS[keys];
    const command = COMMANDS[keys][name];
    const jumpKey = JUMP_KEYS[name];
    if (command) return view.change((port) => command(port, count));
    if (leave.includes(name)) return view.close();
    if (copy.includes(name)) return view.copySelection().then(() => view.close());
    if (name === 'Y') return copyClean(view);
    if (name === 'a') return copyReply(view.app, view.surfaceId).then((hasCopied) => hasCopied && view.close());
    if (name === '/' || name === '?') return view.search.begin(name === '?', true);
    if (name === 'C-s' || name === 'C-r') return view.search.begin(name === 'C-r');
    if (name === 'n' || name === 'N') return view.search.again(name === 'N', count);
    if (name === 'r') return view.refresh();
    if (name === ';' && lastJump) return this.jump(lastJump, count, true);
    if (name === ',' && lastJump) return this.jump({ ...lastJump, step: lastJump.step === 1 ? -1 : 1 }, count, true);
    if (jumpKey) this.awaited = { ...jumpKey, count };
    return undefined;
  }

  private jump(to: Jump, count: number, isRepeat: boolean): Promise<void> {
    return this.view.change((port) => port.move(jump(to, count, isRepeat)));
  }
}

/** A view with the state that copy mode's keys need. */
export class CopyView extends HistoryView {
  readonly search = new Search(this);
  readonly copyKeys: CopyKeys = new CopyKeys(this);
}
