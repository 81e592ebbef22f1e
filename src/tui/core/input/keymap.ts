import { PREFIX } from '../../../protocol/prefix.ts';
import type { Binding, TmuxBinding } from '../../../protocol/settings.ts';
import { actionIdFor, MOUSE_KEY, readBinding, splitBindingName } from '../../../protocol/tmux/keys.ts';
import type { ActionOn } from './action.ts';

/** Keys pressed one after another, from the very first: `['C-b', '%']`. */
export type Chord = readonly string[];

interface Bound<App> {
  chord: Chord;
  action: ActionOn<App>;
}

export interface BindingProblem {
  actionId: string;
  message: string;
}

const startsWith = (chord: Chord, start: Chord): boolean => start.every((key, index) => chord[index] === key);
/** If one begins the other, only one of them could ever run. */
const clashes = (a: Chord, b: Chord): boolean => startsWith(a, b) || startsWith(b, a);

/** Which keys run which action: the defaults, and a person's bindings over them. */
export class Keymap<App extends { runCommand(command: string): unknown }> {
  readonly problems: BindingProblem[] = [];

  private bound: Bound<App>[] = [];
  private readonly firstKeys: Set<string>;

  constructor(
    public actions: readonly ActionOn<App>[],
    readonly prefix: string,
    bindings: Record<string, Binding>,
    tmuxBindings: Record<string, TmuxBinding> = {},
    /** tmux's `key-table`: the one whose keys need nothing before them. */
    readonly rootTable = 'root',
  ) {
    const rebound = new Set<string>();
    for (const [id, binding] of Object.entries(bindings)) {
      const message = this.bind(id, binding);
      if (message) this.problems.push({ actionId: id, message });
      else rebound.add(id);
    }
    const own = [...this.bound];
    for (const action of actions.filter(({ id }) => !rebound.has(id))) {
      for (const chord of action.keys.filter((key) => key !== prefix).map((key) => [prefix, key])) {
        const taker = own.find((other) => clashes(other.chord, chord));
        const message = `takes ${chord.join(' ')} from ${action.id}. Give that another key, or null`;
        if (taker) this.problems.push({ actionId: taker.action.id, message });
        else this.bound.push({ chord, action });
      }
    }
    for (const [name, binding] of Object.entries(tmuxBindings)) this.bindCommand(name, binding);
    this.firstKeys = new Set([prefix, ...this.bound.map(({ chord }) => chord[0] as string)]);
  }

  action(id: string): ActionOn<App> | undefined {
    return this.actions.find((action) => action.id === id);
  }

  /** The first, if it has several. */
  chordOf(actionId: string, isWanted: (chord: Chord) => boolean = () => true): Chord | undefined {
    return this.bound.find(({ action, chord }) => action.id === actionId && isWanted(chord))?.chord;
  }

  /** Whether some plain character begins a chord, so that typing cannot be taken for granted. */
  get takesCharacters(): boolean {
    return [...this.firstKeys].some((key) => key.length === 1 || key === 'Space');
  }

  /** What stands before the keys of one of tmux's tables. A table of the person's own has a name that no key has. */
  leadOf(table: string): Chord {
    if (table === 'prefix') return [this.prefix];
    return table === this.rootTable ? [] : [`[${table}]`];
  }

  begins(key: string): boolean {
    return this.firstKeys.has(key);
  }

  /** The bindings that start with these keys. */
  following(start: Chord): Bound<App>[] {
    return this.bound.filter(({ chord }) => startsWith(chord, start));
  }

  actionFor(chord: Chord): ActionOn<App> | undefined {
    return this.following(chord).find((bound) => bound.chord.length === chord.length)?.action;
  }

  /** As in tmux, it takes the key from whatever had it, and an action that it stands for keeps its other keys. */
  private bindCommand(name: string, binding: TmuxBinding): void {
    const [table, key] = splitBindingName(name);
    if (table.startsWith('copy-mode') || MOUSE_KEY.test(key) || (table !== 'prefix' && key === this.prefix)) return;
    const chord = [...this.leadOf(table), key];
    this.bound = this.bound.filter((other) => !clashes(other.chord, chord));
    if (binding === null) return;
    const { command, repeat } = readBinding(binding);
    const known = this.action(actionIdFor(command) ?? '');
    const run = (app: App): unknown => app.runCommand(command);
    const action = known ?? { id: name, title: command, group: 'tmux commands', keys: [], unlisted: true, run };
    if (!known) this.actions = [...this.actions, action];
    this.bound.unshift({ chord, action: { ...action, repeats: repeat } });
  }

  /** Returns what is wrong with it, if anything. */
  private bind(id: string, binding: Binding): string | undefined {
    const { prefix } = this;
    const action = this.action(id);
    if (!action) return 'there is no such action';
    if (binding === null) return undefined;
    const chord = (typeof binding === 'string' ? [PREFIX, binding] : binding).map((key) =>
      key === PREFIX ? prefix : key,
    );
    if (clashes(chord, [prefix, prefix])) return `${prefix} is the prefix`;
    const rival = this.bound.find((other) => clashes(other.chord, chord));
    if (rival) return `${chord.join(' ')} clashes with ${rival.chord.join(' ')} of ${rival.action.id}`;
    this.bound.push({ chord, action });
    return undefined;
  }
}
