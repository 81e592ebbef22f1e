import type { Point } from '../../../base/geometry.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import { commentsMessage, type DiffFile, type ReviewView } from '../../../protocol/review.ts';
import { matcherFor } from '../../../vt/find-text.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import { closeTabs } from '../../core/actions/tabs.ts';
import type { App } from '../../core/app.ts';
import { openMenu } from '../../core/components/menu.tsx';
import { openPicker } from '../../core/components/picker.tsx';
import { prompt } from '../../core/components/prompt.tsx';
import { selectedTab } from '../../core/panes/pane-body.ts';
import { revertLabel } from './bars.ts';
import type { Commenting } from './commenting.ts';
import { type Item, takesCursor } from './items.ts';
import { offerRevert } from './revert.ts';
import type { Scroller } from './scroller.ts';

/** The review pane, as its commands see it. */
interface Review {
  app: App;
  surfaceId: string;
  scroller: Scroller;
  commenting: Commenting;
  files: DiffFile[];
  pattern: string;
  refresh(comparison?: ParamsOf<'review.refresh'>): unknown;
  underCursor(): Point;
}

interface Command {
  /** With spaces between. The first is the one shown. */
  keys: string;
  /** Its name in the menu, if it is there. */
  label?: string | ((view: ReviewView) => string);
  run(body: Review, view: ReviewView): unknown;
}

const isFile = ({ kind }: Item): boolean => kind === 'file';
const isChange = (item: Item | undefined): boolean => item?.kind === 'line' && item.sign !== ' ';

function step({ scroller }: Review, by: 1 | -1): void {
  const index = scroller.next(by, takesCursor);
  if (index === undefined) scroller.scroll(by);
  else scroller.moveTo(index);
}

function extend(body: Review, by: 1 | -1): void {
  body.scroller.anchor ??= body.scroller.cursor;
  step(body, by);
}

function toChange({ scroller }: Review, by: 1 | -1): void {
  scroller.moveTo(scroller.next(by, (item, index) => isChange(item) && !isChange(scroller.items[index - 1])));
}

function toFile({ scroller }: Review, path: string): void {
  scroller.moveTo(
    scroller.next(1, (item) => isFile(item) && item.file?.path === path, 0),
    true,
  );
}

function comment(body: Review): void {
  const { scroller, commenting } = body;
  const { item, range, anchor } = scroller;
  if (item?.kind === 'comment' && anchor === undefined) commenting.edit(item.comment, body.underCursor());
  else {
    commenting.add(scroller.items.slice(range[0], range[1] + 1), body.underCursor(), () => {
      scroller.anchor = undefined;
    });
  }
}

function open(body: Review): void {
  const { item } = body.scroller;
  if (item?.kind === 'entry') toFile(body, item.file.path);
  else if (item?.kind === 'file') step(body, 1);
  else comment(body);
}

function pickFile(body: Review): void {
  const items = body.files.map(({ path, added, removed }) => ({
    label: path,
    hint: `+${added} -${removed}`,
    run: () => toFile(body, path),
  }));
  openPicker(body.app, { title: 'Changed files', empty: 'No changes', items });
}

function findNext({ app, scroller, pattern }: Review, by: 1 | -1): void {
  if (!pattern) return;
  const matcher = matcherFor(pattern);
  const matches = (item: Item): boolean => item.kind === 'line' && item.text.search(matcher) >= 0;
  const index = scroller.next(by, matches) ?? scroller.next(by, matches, by > 0 ? -1 : scroller.items.length);
  if (index === undefined) app.notices.show(`Not found: ${pattern}`);
  scroller.moveTo(index);
}

function find(body: Review): void {
  const onSubmit = (pattern: string): void => {
    body.pattern = pattern;
    findNext(body, 1);
  };
  prompt(body.app, { title: 'Find in the diff', verb: 'find', onSubmit });
}

function chooseBase(body: Review, { baseBranch }: ReviewView): void {
  prompt(body.app, {
    title: 'Compare with branch',
    verb: 'compare',
    initial: baseBranch,
    onSubmit: (name) => body.refresh({ mode: 'branch', base_branch: name.trim() }),
  });
}

function toggleRange({ scroller }: Review): void {
  scroller.anchor = scroller.anchor === undefined ? scroller.cursor : undefined;
}

function clear(body: Review): void {
  body.scroller.anchor = undefined;
  body.pattern = '';
}

export function showMenu(body: Review, view: ReviewView, at: Point): void {
  const items = COMMANDS.flatMap(({ keys, label, run }) => {
    const text = typeof label === 'function' ? label(view) : label;
    return text ? [{ label: text, hint: keys.split(' ')[0], run: () => run(body, view) }] : [];
  });
  openMenu(body.app, { at, items });
}

const COMMANDS: Command[] = [
  { keys: 'j Down C-n', run: (body) => step(body, 1) },
  { keys: 'k Up C-p', run: (body) => step(body, -1) },
  { keys: 'J S-Down', run: (body) => extend(body, 1) },
  { keys: 'K S-Up', run: (body) => extend(body, -1) },
  { keys: 'd C-d', run: ({ scroller }) => scroller.scroll(scroller.height >> 1) },
  { keys: 'u C-u', run: ({ scroller }) => scroller.scroll(-(scroller.height >> 1)) },
  { keys: 'Space NPage C-f', run: ({ scroller }) => scroller.scroll(Math.max(1, scroller.height - 2)) },
  { keys: 'b PPage', run: ({ scroller }) => scroller.scroll(-Math.max(1, scroller.height - 2)) },
  { keys: 'g Home', run: ({ scroller }) => scroller.moveTo(scroller.next(1, takesCursor, -1)) },
  { keys: 'G End', run: ({ scroller }) => scroller.moveTo(scroller.next(-1, takesCursor, scroller.items.length)) },
  { keys: 'Enter', run: open },
  { keys: 'Escape', run: clear },
  { keys: 'n', run: (body) => findNext(body, 1) },
  { keys: 'N', run: (body) => findNext(body, -1) },
  { keys: '[', run: ({ scroller }) => scroller.moveTo(scroller.next(-1, isFile), true) },
  { keys: '{ S-Tab', run: (body) => toChange(body, -1) },
  { keys: '?', run: (body, view) => showMenu(body, view, body.underCursor()) },
  {
    keys: 'x DC',
    run: ({ scroller: { item }, commenting }) => item?.kind === 'comment' && commenting.remove(item.comment),
  },
  { keys: 'c', label: 'Comment', run: comment },
  { keys: 'v V', label: 'Select a range', run: toggleRange },
  { keys: 'S', label: 'Send comments to the agent', run: ({ commenting }) => commenting.send() },
  {
    keys: 'y',
    label: 'Copy comments',
    run: ({ app }, { comments }) => comments[0] && announceCopy(app, commentsMessage(comments)),
  },
  { keys: '} Tab', label: 'Next change', run: (body) => toChange(body, 1) },
  { keys: ']', label: 'Next file', run: ({ scroller }) => scroller.moveTo(scroller.next(1, isFile), true) },
  { keys: 'f', label: 'Go to a file', run: pickFile },
  { keys: '/', label: 'Find', run: find },
  {
    keys: 'm',
    label: ({ mode }) => (mode === 'branch' ? 'Show uncommitted changes' : 'Show the whole branch'),
    run: (body, { mode }) => body.refresh({ mode: mode === 'branch' ? 'uncommitted' : 'branch' }),
  },
  { keys: 'B', label: 'Compare with another branch', run: chooseBase },
  { keys: 'r', label: 'Refresh', run: (body) => body.refresh() },
  { keys: 'R', label: revertLabel, run: ({ app, surfaceId }, view) => offerRevert(app, surfaceId, view) },
  { keys: 'q', label: 'Close', run: ({ app }) => closeTabs(app, [selectedTab(app.session.focusedPane)]) },
];

export const commandFor = (key: string): Command | undefined =>
  COMMANDS.find(({ keys }) => keys.split(' ').includes(key));
