import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Point } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { copyText } from '../../core/actions/clipboard.ts';
import { editorOf } from '../../core/actions/general.ts';
import { openLink } from '../../core/actions/open-link.ts';
import { type App, useTheme } from '../../core/app.ts';
import { type KeyHint, KeyHints } from '../../core/components/key-hints.tsx';
import type { Layer } from '../../core/compositor/compositor.ts';
import { type KeyPress, useKeys } from '../../core/ink/keys.ts';
import { showsTerminal } from '../../core/panes/pane-body.ts';
import type { Popup } from '../../core/popups/popups.ts';
import type { HistoryViews } from '../copy/history-views.ts';
import { labelsFor } from './labels.ts';
import { drawSheet, type Hint, hintAt, type Sheet, sheetOf } from './sheet.ts';

const KEYS: KeyHint[] = [
  ['a-z', 'copy'],
  ['A-Z', 'open'],
  ['Escape', 'cancel'],
];
const BAR_WIDTH = 32;

function KeyBar({ width, press }: { width: number; press(key: KeyPress): boolean }): ReactNode {
  useKeys(press);
  return (
    <Box backgroundColor={useTheme().raised}>
      <KeyHints hints={KEYS} width={width} />
    </Box>
  );
}

/** The lowest in the first sheet get the easiest labels, and hints that do the same share one. */
function giveLabels(sheets: Sheet[]): Hint[] {
  const hints = sheets.flatMap((sheet) => sheet.hints.toReversed());
  const keyOf = ({ text, file, surfaceId }: Hint): string => JSON.stringify([text, file, file && surfaceId]);
  const keys = [...new Set(hints.map(keyOf))];
  const labels = new Map(labelsFor(keys.length).map((label, index) => [keys[index], label]));
  for (const hint of hints) hint.label = labels.get(keyOf(hint)) as string;
  return hints;
}

function open(app: App, { surfaceId, text, file, address }: Hint): Promise<unknown> {
  if (file) return app.call('client.edit_file', { surface_id: surfaceId, ...file, env: editorOf(app) });
  return address && /^https?:/i.test(address) ? openLink(app, address) : copyText(app, text);
}

/** Labels on the links, paths and hashes of every terminal in view. */
export class Hints {
  private shown: { sheets: Map<string, Sheet>; hints: Hint[]; typed: string; popup: Popup } | undefined;

  constructor(
    private readonly app: App,
    private readonly history: HistoryViews,
  ) {}

  async show(): Promise<void> {
    const { app } = this;
    const { focusedPane, visiblePanes } = app.session;
    const panes = [focusedPane, ...visiblePanes.filter(({ id }) => id !== focusedPane.id)].filter(showsTerminal);
    const read = async (pane: PaneView) => [pane.selectedTabId, await sheetOf(this.history, pane)] as const;
    const sheets = new Map(await Promise.all(panes.map(read)));
    const hints = giveLabels([...sheets.values()]);
    if (hints.length === 0) return app.notices.show('There is no link, path or hash on the screen');
    const popup = app.popups.open({
      width: BAR_WIDTH,
      at: (size, screen) => this.barPlace(size.width, screen.width),
      covers: (point) => this.hintAt(point) !== undefined,
      content: (_, { width }) => <KeyBar width={Math.min(width, BAR_WIDTH)} press={this.press} />,
      onClose: () => {
        this.shown = undefined;
      },
    });
    this.shown = { sheets, hints, typed: '', popup };
  }

  layerOf(pane: PaneView): Layer | undefined {
    const { shown, app } = this;
    const sheet = shown?.sheets.get(pane.selectedTabId);
    if (!shown || !sheet) return undefined;
    sheet.rect = app.session.onHost(pane.content);
    return { rect: sheet.rect, rows: drawSheet(sheet, shown.typed, app.theme) };
  }

  hintAt(point: Point): Hint | undefined {
    return [...(this.shown?.sheets.values() ?? [])].map((sheet) => hintAt(sheet, point)).find(Boolean);
  }

  choose(hint: Hint, opens: boolean): void {
    const { app } = this;
    this.shown?.popup.close();
    app.attempt(() => (opens ? open(app, hint) : copyText(app, hint.text)));
  }

  /** At the right edge, in the first row where it hides no hint. */
  private barPlace(width: number, screenWidth: number): Point {
    const x = screenWidth - width;
    const hides = (y: number): boolean =>
      Array.from({ length: width }, (_, at) => x + at).some((at) => this.hintAt({ x: at, y }));
    let { y } = this.app.session.areas.panes;
    while (hides(y)) y++;
    return { x, y };
  }

  private readonly press = ({ name, text = '' }: KeyPress): boolean => {
    const { shown } = this;
    if (!shown || (name !== 'BSpace' && !/^[a-z]$/i.test(text))) return false;
    const typed = name === 'BSpace' ? shown.typed.slice(0, -1) : shown.typed + text.toLowerCase();
    const hint = shown.hints.find(({ label }) => label.startsWith(typed));
    if (hint?.label === typed) this.choose(hint, text !== text.toLowerCase());
    else if (hint) shown.typed = typed;
    this.app.session.invalidate();
    return true;
  };
}
