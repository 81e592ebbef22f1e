import { isUuid, kindOfRef } from '../../protocol/handles.ts';
import type { ResultOf } from '../../protocol/methods/index.ts';
import type { Context } from '../context.ts';
import { findByName } from './names.ts';

// In this file the words are tmux's: its session is our window, and its window is our workspace.
type Session = ResultOf<'system.tree'>['windows'][number];
type Window = Session['workspaces'][number];
type Pane = Window['panes'][number];
type Surface = Pane['surfaces'][number];

export interface Found {
  session: Session;
  window: Window;
  pane: Pane;
  surface: Surface;
}

export type TargetKind = 'session' | 'window' | 'pane';
type Parts = Partial<Record<TargetKind, string>>;

/** tmux's ids have the numbers of our refs: `%3` is `surface:3`. */
const REF_KINDS: Record<string, string> = { $: 'window', '@': 'workspace', '%': 'surface' };
const ID_KINDS: Record<string, TargetKind> = { $: 'session', '@': 'window', '%': 'pane' };
const KINDS_OF_REFS = { window: 'session', workspace: 'window', pane: 'pane', surface: 'pane' } as const;

/** Finds what `session:window.pane`, an id or a ref names. A bare word is read as a `kind` first. */
export async function findTarget(context: Context, target: string | undefined, kind: TargetKind): Promise<Found> {
  const { windows: sessions } = await context.call('system.tree', { all_windows: true });
  const finder = new Finder(context, sessions);
  if (target && (isUuid(target) || kindOfRef(target))) {
    const refKind = kindOfRef(target);
    return finder.byHandle(target) ?? missing(refKind ? KINDS_OF_REFS[refKind] : kind, target);
  }
  return finder.byParts(splitTarget(target ?? '', kind));
}

function missing(kind: TargetKind, name: string): never {
  throw new Error(`can't find ${kind}: ${name.replace(/^=/, '')}`);
}

function splitTarget(target: string, kind: TargetKind): Parts {
  if (!/[:.]/.test(target)) return { [ID_KINDS[target.charAt(0)] ?? kind]: target };
  const [, session, window, pane] = /^(?:([^:]*):)?([^.]*)(?:\.(.*))?$/s.exec(target) ?? [];
  return { session, window, pane };
}

const inPane = (session: Session, window: Window, pane?: Pane): Found | undefined => {
  const surface = pane?.surfaces.find(({ selected }) => selected);
  return pane && surface && { session, window, pane, surface };
};

const inWindow = (session: Session, window?: Window): Found | undefined =>
  window &&
  inPane(
    session,
    window,
    window.panes.find(({ focused }) => focused),
  );

const inSession = (session?: Session): Found | undefined =>
  session &&
  inWindow(
    session,
    session.workspaces.find(({ selected }) => selected),
  );

const ALIASES: Record<string, string> = { '{next}': '+', '{previous}': '-', '{start}': '^', '{end}': '$' };

/** The item that `+`, `-` or `+2` leads to. It wraps around. */
function byOffset<Item>(items: Item[], from: Item, word: string): Item | undefined {
  const [, sign, steps] = /^([+-])(\d*)$/.exec(ALIASES[word] ?? word) ?? [];
  return sign ? items.at((items.indexOf(from) + Number(sign + (steps || 1))) % items.length) : undefined;
}

class Finder {
  constructor(
    private readonly context: Context,
    private readonly sessions: Session[],
  ) {}

  async byParts({ session, window, pane }: Parts): Promise<Found> {
    let found: Found | undefined;
    if (session) found = this.session(session) ?? missing('session', session);
    if (window) found = (found ? this.windowOf(found, window) : this.window(window)) ?? missing('window', window);
    if (pane) found = (await (found ? this.paneOf(found, pane, !!window) : this.pane(pane))) ?? missing('pane', pane);
    return found ?? this.current();
  }

  byHandle(handle: string): Found | undefined {
    const wanted = handle.toLowerCase().replace(/^tab:/, 'surface:');
    const is = ({ id, ref }: { id: string; ref: string }): boolean => ref === wanted || id.toLowerCase() === wanted;
    for (const session of this.sessions) {
      if (is(session)) return inSession(session);
      for (const window of session.workspaces) {
        if (is(window)) return inWindow(session, window);
        for (const pane of window.panes) {
          if (is(pane)) return inPane(session, window, pane);
          const surface = pane.surfaces.find(is);
          if (surface) return { session, window, pane, surface };
        }
      }
    }
    return undefined;
  }

  private byId(id: string): Found | undefined {
    return this.byHandle(`${REF_KINDS[id.charAt(0)]}:${id.slice(1)}`);
  }

  /** Where a command without a target acts. */
  private current(): Found {
    const { surface_id, workspace_id, window_id } = this.context.target();
    const handle = surface_id ?? workspace_id;
    if (handle) return this.byHandle(handle) ?? missing(surface_id ? 'pane' : 'window', handle);
    if (window_id) return this.byHandle(window_id) ?? this.session(`=${window_id}`) ?? missing('session', window_id);
    const found = this.recent();
    if (!found) throw new Error('no current target');
    return found;
  }

  private recent(): Found | undefined {
    return inSession(this.sessions.find(({ key }) => key));
  }

  /** Where a bare word is looked up first. A caller whose own pane is gone can still name others. */
  private nearby(): Found | undefined {
    try {
      return this.current();
    } catch {
      return undefined;
    }
  }

  private session(word: string): Found | undefined {
    return /^\$\d+$/.test(word) ? this.byId(word) : inSession(findByName(this.sessions, ({ name }) => name, word));
  }

  private window(word: string): Found | undefined {
    if (word.startsWith('@')) return this.byId(word);
    const here = this.nearby();
    // tmux lets the start of a title win, so that `-t b` types into a nearby "bash" and not into session b.
    const namesSession = this.sessions.some(({ name }) => name === word);
    return (here && this.windowOf(here, namesSession ? `=${word}` : word)) ?? this.session(word);
  }

  private async pane(word: string): Promise<Found | undefined> {
    if (word.startsWith('%')) return this.byId(word);
    const here = this.nearby();
    return (here && (await this.paneOf(here, word, true))) ?? this.window(word);
  }

  private windowOf({ session, window: from }: Found, word: string): Found | undefined {
    if (word.startsWith('@')) {
      const found = this.byId(word);
      return found?.session === session ? found : undefined;
    }
    if (word === '!' || word === '{last}') throw new Error(`unsupported target: ${word}`);
    const windows = session.workspaces.toSorted((a, b) => a.number - b.number);
    const token = ALIASES[word] ?? word;
    if (token === '^' || token === '$') return inWindow(session, windows.at(token === '^' ? 0 : -1));
    const window =
      byOffset(windows, from, word) ??
      windows.find(({ number }) => /^=?\d+$/.test(word) && number === Number(word.replace('=', ''))) ??
      findByName(windows, ({ title }) => title, word);
    return inWindow(session, window);
  }

  private async paneOf(from: Found, word: string, onlyInWindow: boolean): Promise<Found | undefined> {
    const { session, window } = from;
    if (word.startsWith('%')) {
      const found = this.byId(word);
      return (onlyInWindow ? found?.window === window : found?.session === session) ? found : undefined;
    }
    const pane = /^\d+$/.test(word)
      ? window.panes.find(({ index }) => index === Number(word))
      : (byOffset(window.panes, from.pane, word) ?? (await this.paneAtEdge(window, word)));
    if (word === '!' || word === '{last}') throw new Error(`unsupported target: ${word}`);
    return inPane(session, window, pane);
  }

  /** The pane at the middle of an edge, like `{top}`, or in a corner, like `{top-left}`. */
  private async paneAtEdge(window: Window, word: string): Promise<Pane | undefined> {
    if (!/^\{((top|bottom)(-left|-right)?|left|right)\}$/.test(word)) return undefined;
    const { container_frame, panes } = await this.context.call('pane.list', { workspace_id: window.id });
    const along = (length: number, low: string, high: string): number =>
      word.includes(low) ? 0 : word.includes(high) ? length - 1 : Math.floor(length / 2);
    const x = along(container_frame.width, 'left', 'right');
    const y = along(container_frame.height, 'top', 'bottom');
    // A divider belongs to the pane on its left.
    const hit = panes.find(
      ({ frame }) => x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y < frame.y + frame.height,
    );
    return window.panes.find(({ id }) => id === hit?.id);
  }
}
