import type { Point } from '../../../base/geometry.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import { commentsMessage, type ReviewMode, type ReviewView } from '../../../protocol/review.ts';
import { matcherFor } from '../../../vt/find-text.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import { closeTabs } from '../../core/actions/tabs.ts';
import { type App, runActionById } from '../../core/app.ts';
import { type MenuEntry, openMenu } from '../../core/components/menu.tsx';
import { openPicker } from '../../core/components/picker.tsx';
import { prompt } from '../../core/components/prompt.tsx';
import { selectedTab } from '../../core/panes/pane-body.ts';
import type { PopupOptions } from '../../core/popups/popups.ts';
import { revertLabel } from './bars.ts';
import { type Commenting, placeOf } from './commenting.ts';
import type { FileActions } from './file-actions.ts';
import { type File, type Item, takesCursor } from './items.ts';
import { offerRevert } from './revert.ts';
import type { Scroller, Test } from './scroller.ts';

/** The review pane, as its commands see it. */
interface Review {
  app: App;
  surfaceId: string;
  scroller: Scroller;
  commenting: Commenting;
  fileActions: FileActions;
  pattern: string;
  /** The person's choice, over what the width calls for. */
  sideBySide: boolean | undefined;
  refresh(comparison?: ParamsOf<'review.refresh'>): unknown;
  press(key: { name: string }): unknown;
  besideCursor(): PopupOptions['at'];
}

interface Command {
  /** With spaces between. The first is the one shown. */
  keys: string;
  /** Its name in the menu, if it is there. */
  label?: string | ((view: ReviewView, body: Review) => string | undefined);
  /** It begins a group of the menu. */
  isFirst?: boolean;
  run(body: Review, view: ReviewView): unknown;
}

const isChange = (item: Item): boolean => item.kind === 'line' && item.line.sign !== ' ';

function step({ scroller }: Review, by: 1 | -1): void {
  const position = scroller.next(by, takesCursor);
  if (position === undefined) scroller.scroll(by);
  else scroller.moveTo(position);
}

function extend(body: Review, by: 1 | -1): void {
  body.scroller.anchor ??= body.scroller.cursor;
  step(body, by);
}

function toEnd({ scroller }: Review): void {
  const { outline } = scroller;
  scroller.moveTo(takesCursor(outline.at(outline.last)) ? outline.last : scroller.next(-1, takesCursor, outline.last));
}

function toChange({ scroller }: Review, by: 1 | -1): void {
  const { outline } = scroller;
  scroller.moveTo(scroller.next(by, (item, position) => isChange(item) && !isChange(outline.at(position - 1))));
}

function toFile({ scroller }: Review, path: string): void {
  const { outline } = scroller;
  scroller.moveTo(outline.headOf(outline.files.findIndex((file) => file.path === path)), true);
}

function toNextFile({ scroller }: Review, by: 1 | -1): void {
  const isHead: Test = ({ kind }) => kind === 'file';
  scroller.moveTo(scroller.next(by, isHead), true);
}

function comment(body: Review): void {
  const { scroller, commenting } = body;
  const { item, range, anchor, outline } = scroller;
  if (item.kind === 'comment' && anchor === undefined) {
    commenting.edit(item.comment, body.besideCursor());
    return;
  }
  // A range that runs into another file ends with the first.
  const lines: Item[] = [];
  for (let at: number | undefined = range[0]; at !== undefined && at <= range[1]; at = outline.after(at, 1)) {
    const each = outline.at(at);
    if (lines[0] && each.file !== lines[0].file) break;
    if (each.kind === 'line') lines.push(each);
  }
  commenting.add(placeOf(lines[0] ?? item, lines.at(-1) ?? item), body.besideCursor(), () => {
    scroller.anchor = undefined;
  });
}

function commentOnWhole({ commenting, scroller, app }: Review): void {
  commenting.add(undefined, undefined, () => {
    if (scroller.outline.fileIndexAt(scroller.cursor) >= 0) app.notices.show('Added at the top of the review');
  });
}

function open(body: Review): unknown {
  const { item } = body.scroller;
  if (item.kind === 'entry') return toFile(body, item.file.path);
  if (item.kind === 'link') return body.press({ name: item.key });
  if (item.kind === 'file') return item.isViewed ? body.fileActions.toggleViewed() : step(body, 1);
  return item.kind === 'blank' || comment(body);
}

function pickFile(body: Review): void {
  const { outline } = body.scroller;
  const items = outline.files.map((file) => ({
    label: file.path,
    hint: outline.isViewed(file) ? 'viewed' : `+${file.added} -${file.removed}`,
    run: () => toFile(body, file.path),
  }));
  openPicker(body.app, { title: 'Changed files', empty: 'No changes', items });
}

function findNext({ app, scroller, pattern }: Review, by: 1 | -1): void {
  if (!pattern) return;
  const { outline, cursor } = scroller;
  const [matcher, inJson] = [matcherFor(pattern), matcherFor(JSON.stringify(pattern).slice(1, -1))];
  const mayHave = ({ hunks }: File): boolean => hunks.search(inJson) >= 0;
  const has = (text = ''): boolean => text.search(matcher) >= 0;
  const matches: Test = (item) =>
    item.kind === 'line' && (has(item.line.text) || (item.isSplit && has(item.line.counterpart?.text)));
  const isLast = by < 0 && matches(outline.at(outline.last), outline.last);
  const found =
    scroller.next(by, matches, cursor, mayHave) ??
    (isLast ? outline.last : scroller.next(by, matches, by > 0 ? 0 : outline.last, mayHave));
  if (found === undefined)
    app.notices.show(`Not found${outline.view.viewed[0] ? ' in files not yet viewed' : ''}: ${pattern}`);
  scroller.moveTo(found);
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

const onTask = (keys: string, label: string, actionId: string): Command => ({
  keys,
  label: (_, { app }) => app.workspace.task && label,
  run: ({ app }) =>
    app.workspace.task ? runActionById(app, actionId) : app.notices.show('This is not a task or a linked worktree'),
});

/** Its key leads back to the whole task when it is shown already. */
const showing = (keys: string, mode: ReviewMode, label: string): Command => ({
  keys,
  label: (view) => (view.mode === mode ? undefined : label),
  run: (body, view) => body.refresh({ mode: view.mode === mode ? 'task' : mode }),
});

const inFile =
  (label: string): Command['label'] =>
  (_, { scroller }) =>
    scroller.item.file && label;
const onLine =
  (label: string): Command['label'] =>
  (_, { scroller }) =>
    scroller.item.kind === 'line' ? label : undefined;
const withComments =
  (label: string): Command['label'] =>
  ({ comments }) =>
    comments[0] && label;

export function showMenu(body: Review, view: ReviewView, at?: Point): void {
  const items = COMMANDS.flatMap(({ keys, label, isFirst, run }): MenuEntry[] => {
    const text = typeof label === 'function' ? label(view, body) : label;
    const own = text ? [{ label: text, hint: keys.split(' ')[0], run: () => run(body, view) }] : [];
    return isFirst ? ['separator', ...own] : own;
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
  { keys: 'g Home', run: ({ scroller }) => scroller.moveTo(scroller.next(1, takesCursor, 0)) },
  { keys: 'G End', run: toEnd },
  { keys: 'Enter', run: open },
  { keys: 'Escape', run: clear },
  { keys: 'n', run: (body) => findNext(body, 1) },
  { keys: 'N', run: (body) => findNext(body, -1) },
  { keys: '[', run: (body) => toNextFile(body, -1) },
  { keys: '{ S-Tab', run: (body) => toChange(body, -1) },
  { keys: '?', run: (body, view) => showMenu(body, view) },
  {
    keys: 'x DC',
    run: ({ scroller: { item }, commenting }) => item.kind === 'comment' && commenting.remove(item.comment),
  },
  onTask('L', 'Land', 'task.land'),
  { keys: 'c', label: inFile('Comment'), run: comment },
  { keys: 'v', label: onLine('Select a range'), run: toggleRange },
  { keys: 'C', label: 'Add an overall comment', run: commentOnWhole },
  { keys: 'S', label: withComments('Send comments to the agent'), run: ({ commenting }) => commenting.send() },
  {
    keys: 'y',
    label: withComments('Copy comments'),
    run: ({ app }, { comments }) => comments[0] && announceCopy(app, commentsMessage(comments)),
  },
  { keys: 'V', label: inFile('Mark as viewed, or not'), run: ({ fileActions }) => fileActions.toggleViewed() },
  { keys: 'e', label: inFile('Open in the editor'), run: ({ fileActions }) => fileActions.edit() },
  { keys: 'X', label: onLine('Discard this hunk'), run: ({ fileActions }) => fileActions.discard() },
  {
    keys: 'U',
    label: ({ discardedFrom }) => discardedFrom && 'Undo the last discard',
    run: ({ fileActions }) => fileActions.undo(),
  },
  { keys: '} Tab', label: 'Next change', isFirst: true, run: (body) => toChange(body, 1) },
  { keys: ']', label: 'Next file', run: (body) => toNextFile(body, 1) },
  { keys: 'f', label: 'Go to a file', run: pickFile },
  { keys: '/', label: 'Find', run: find },
  { ...showing('a', 'task', 'Show the whole task'), isFirst: true },
  showing('t', 'turn', 'Show the last turn'),
  showing('s', 'new', 'Show what is new since the review'),
  showing('m', 'uncommitted', 'Show what is uncommitted'),
  { keys: 'B', label: 'Compare with another branch', run: chooseBase },
  {
    keys: '|',
    label: (_, { scroller }) => (scroller.outline.isWide ? 'One column' : 'Side by side'),
    run: (body) => Object.assign(body, { sideBySide: !body.scroller.outline.isWide }),
  },
  { keys: 'r', label: 'Refresh', isFirst: true, run: (body) => body.refresh() },
  { keys: 'R', label: revertLabel, run: ({ app, surfaceId }, view) => offerRevert(app, surfaceId, view) },
  onTask('D', 'Drop the task', 'task.drop'),
  { keys: 'q', label: 'Close', run: ({ app }) => close(app) },
];

export const close = (app: App): unknown => closeTabs(app, [selectedTab(app.session.focusedPane)]);

export const commandFor = (key: string): Command | undefined =>
  COMMANDS.find(({ keys }) => keys.split(' ').includes(key));
