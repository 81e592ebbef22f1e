import type { Direction, Rect } from '../../base/geometry.ts';
import { isUuid, kindOfRef } from '../handles.ts';
import { paneToward } from '../pane-toward.ts';
import { matchesGlob } from './glob.ts';

// In this file the words are tmux's: its session is our window, and its window is our workspace.
interface Surface {
  id: string;
  ref: string;
  selected: boolean;
}

interface Pane extends Pick<Surface, 'id' | 'ref'> {
  index: number;
  focused: boolean;
  /** It was the one before. Only the dialect's tree says so. */
  previous?: boolean;
  /** Needed only for targets like `{top}` and `{left-of}`. */
  frame?: Rect;
  surfaces: Surface[];
}

interface Window extends Surface {
  number: number;
  title: string;
  previous?: boolean;
  panes: Pane[];
}

interface Session extends Pick<Surface, 'id' | 'ref'> {
  name: string;
  key: boolean;
  workspaces: Window[];
}

type WindowOf<Tree extends Session> = Tree['workspaces'][number];
type PaneOf<Tree extends Session> = WindowOf<Tree>['panes'][number];

export interface Found<Tree extends Session = Session> {
  session: Tree;
  window: WindowOf<Tree>;
  pane: PaneOf<Tree>;
  surface: PaneOf<Tree>['surfaces'][number];
}

/** Where a command without a target acts. */
export interface Here {
  window_id?: string;
  workspace_id?: string;
  surface_id?: string;
}

export type TargetKind = 'session' | 'window' | 'pane';
type Parts = Partial<Record<TargetKind, string>>;

/** tmux's ids have the numbers of our refs: `%3` is `surface:3`. */
const REF_KINDS: Record<string, string> = { $: 'window', '@': 'workspace', '%': 'surface' };
const ID_KINDS: Record<string, TargetKind> = { $: 'session', '@': 'window', '%': 'pane' };
const KINDS_OF_REFS = { window: 'session', workspace: 'window', pane: 'pane', surface: 'pane' } as const;

/**
 * Finds what `session:window.pane`, an id or a ref names. A bare word is read as a `kind` first. What the target leaves
 * out is taken from the first of `here` that still exists. Of sessions that share a window, an id leads to the first.
 */
export function findIn<Tree extends Session>(
  sessions: Tree[],
  target: string | undefined,
  kind: TargetKind,
  here: Here[],
): Found<Tree> {
  const finder = new Finder(sessions, here);
  if (!target) return finder.current() as Found<Tree>;
  const refKind = kindOfRef(target);
  if (!refKind && !isUuid(target)) return finder.byParts(splitTarget(target, kind)) as Found<Tree>;
  return (finder.byHandle(target) ?? missing(refKind ? KINDS_OF_REFS[refKind] : kind, target)) as Found<Tree>;
}

function missing(kind: TargetKind, name: string): never {
  throw new Error(`can't find ${kind}: ${name.replace(/^=/, '')}`);
}

export function splitTarget(target: string, kind: TargetKind): Parts {
  if (!/[:.]/.test(target)) return { [ID_KINDS[target.charAt(0)] ?? kind]: target };
  const [, session, window, pane] = /^(?:([^:]*):)?([^.]*)(?:\.(.*))?$/s.exec(target) ?? [];
  return { session, window, pane };
}

const inPane = <Tree extends Session>(
  session: Tree,
  window: WindowOf<Tree>,
  pane?: PaneOf<Tree>,
): Found<Tree> | undefined => {
  const surface = pane?.surfaces.find(({ selected }) => selected);
  return pane && surface && { session, window, pane, surface };
};

export const placesOfPanes = <Tree extends Session>(session: Tree, window: WindowOf<Tree>): Found<Tree>[] =>
  window.panes.flatMap((pane) => inPane(session, window, pane) ?? []);

export const inWindow = <Tree extends Session>(session: Tree, window?: WindowOf<Tree>): Found<Tree> | undefined =>
  window &&
  inPane(
    session,
    window,
    window.panes.find(({ focused }) => focused),
  );

export const inSession = <Tree extends Session>(session?: Tree): Found<Tree> | undefined =>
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

const isLast = (word: string): boolean => word === '!' || word === '{last}';

function previousOf<Item extends { previous?: boolean }>(items: Item[], word: string): Item | undefined {
  if (items[0]?.previous === undefined) throw new Error(`unsupported target: ${word}`);
  return items.find(({ previous }) => previous);
}

class Finder {
  constructor(
    private readonly sessions: Session[],
    private readonly here: Here[],
  ) {}

  byParts({ session, window, pane }: Parts): Found {
    let found: Found | undefined;
    if (session) found = this.session(session) ?? missing('session', session);
    if (window) found = (found ? this.windowOf(found, window) : this.window(window)) ?? missing('window', window);
    // After a window or a session, a place needs no braces.
    const token = pane?.replace(/^((top|bottom)(-left|-right)?|left|right)$/, '{$&}') ?? '';
    if (pane) found = (found ? this.paneOf(found, token, !!window) : this.pane(pane)) ?? missing('pane', pane);
    return found ?? this.current();
  }

  byHandle(handle: string, sessions = this.sessions): Found | undefined {
    const wanted = handle.toLowerCase().replace(/^tab:/, 'surface:');
    const uuid = handle.toUpperCase();
    const is = ({ id, ref }: { id: string; ref: string }): boolean => ref === wanted || id === uuid;
    for (const session of sessions) {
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

  private byId(id: string, within?: Session): Found | undefined {
    return this.byHandle(`${REF_KINDS[id.charAt(0)]}:${id.slice(1)}`, within && [within]);
  }

  /** Where a command without a target acts. */
  current(): Found {
    const exists = ({ surface_id, workspace_id, window_id }: Here): unknown =>
      this.byHandle(surface_id ?? workspace_id ?? window_id ?? '');
    const { surface_id, workspace_id, window_id } = this.here.find(exists) ?? this.here.at(-1) ?? {};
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

  private pane(word: string): Found | undefined {
    if (word.startsWith('%')) return this.byId(word);
    const here = this.nearby();
    return (here && this.paneOf(here, word, true)) ?? this.window(word);
  }

  private windowOf({ session, window: from }: Found, word: string): Found | undefined {
    if (word.startsWith('@')) return this.byId(word, session);
    if (isLast(word)) return inWindow(session, previousOf(session.workspaces, word));
    const windows = session.workspaces.toSorted((a, b) => a.number - b.number);
    const token = ALIASES[word] ?? word;
    if (token === '^' || token === '$') return inWindow(session, windows.at(token === '^' ? 0 : -1));
    const window =
      byOffset(windows, from, word) ??
      windows.find(({ number }) => /^=?\d+$/.test(word) && number === Number(word.replace('=', ''))) ??
      findByName(windows, ({ title }) => title, word);
    return inWindow(session, window);
  }

  private paneOf(from: Found, word: string, onlyInWindow: boolean): Found | undefined {
    const { session, window } = from;
    if (word.startsWith('%')) {
      const found = this.byId(word, session);
      return !onlyInWindow || found?.window === window ? found : undefined;
    }
    const pane = /^\d+$/.test(word)
      ? window.panes.find(({ index }) => index === Number(word))
      : (byOffset(window.panes, from.pane, word) ?? paneBeside(window, word) ?? paneAtEdge(window, word));
    return inPane(session, window, isLast(word) ? previousOf(window.panes, word) : pane);
  }
}

type Framed = Pane & { frame: Rect };

/** For `{left-of}` and the like, which count from the active pane. */
function paneBeside(window: Window, word: string): Pane | undefined {
  const direction = /^\{(left|right|up|down)-of\}$/.exec(word)?.[1] as Direction | undefined;
  const panes = window.panes as Framed[];
  const origin = panes.find(({ focused }) => focused);
  if (!direction || !origin) return undefined;
  const recentIds = panes.filter(({ previous }) => previous).map(({ id }) => id);
  const found = paneToward(panes, origin, direction, recentIds);
  return found === origin ? undefined : found;
}

/** The pane at the middle of an edge, like `{top}`, or in a corner, like `{top-left}`. */
function paneAtEdge(window: Window, word: string): Pane | undefined {
  if (!/^\{((top|bottom)(-left|-right)?|left|right)\}$/.test(word)) return undefined;
  const panes = window.panes as Framed[];
  const along = (ends: number[], low: string, high: string): number =>
    word.includes(low) ? 0 : word.includes(high) ? Math.max(...ends) - 1 : Math.floor(Math.max(...ends) / 2);
  const x = along(
    panes.map(({ frame }) => frame.x + frame.width),
    'left',
    'right',
  );
  const y = along(
    panes.map(({ frame }) => frame.y + frame.height),
    'top',
    'bottom',
  );
  // A divider belongs to the pane on its left.
  return panes.find(
    ({ frame }) => x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y < frame.y + frame.height,
  );
}

/** The one item that has this name, else the one whose name starts with it, else the one that it matches as a glob. */
export function findByName<Item>(items: Item[], nameOf: (item: Item) => string, wanted: string): Item | undefined {
  const tests = wanted.startsWith('=')
    ? [(name: string) => name === wanted.slice(1)]
    : [
        (name: string) => name === wanted,
        (name: string) => name.startsWith(wanted),
        (name: string) => matchesGlob(wanted, name),
      ];
  for (const test of tests) {
    const matches = items.filter((item) => test(nameOf(item)));
    if (matches.length) return matches.length === 1 ? matches[0] : undefined;
  }
  return undefined;
}

/** `.` and `:` separate the parts of a target, so a session's name cannot hold them. */
export const sessionName = (name: string): string => name.trim().replace(/[.:]/g, '_');
