import { type Action, type App, type Feature, inGroup } from '../../core/app.ts';
import { showsTerminal } from '../../core/panes/pane-body.ts';
import { copyClean, copyReply } from './agent-text.ts';
import { historyBadgePlan } from './badge.tsx';
import { pageRows } from './commands.ts';
import { HistoryViews } from './history-views.ts';
import { takeMouse } from './mouse-selection.ts';
import { chooseBuffer, pasteBuffer } from './paste-buffers.tsx';
import { searchEveryPane } from './search-all.ts';

const needsTerminal = ({ session }: App): string | undefined =>
  showsTerminal(session.focusedPane) ? undefined : 'This pane is not a terminal';

const copyActions = (history: HistoryViews): Action[] =>
  inGroup('Copy', [
    {
      id: 'copy.enter',
      title: 'Copy mode',
      keys: ['['],
      keywords: 'scroll history scrollback select',
      unavailable: needsTerminal,
      run: () => history.enterCopyMode(),
    },
    {
      id: 'copy.pageUp',
      title: 'Copy mode, a page up',
      keys: ['PPage'],
      keywords: 'scroll history scrollback',
      unavailable: needsTerminal,
      run: () => history.enterCopyMode((port) => port.page(-pageRows(port))),
    },
    {
      id: 'copy.search',
      title: "Search this pane's history",
      keywords: 'find scrollback',
      run: (app) =>
        app.holdInput(async () => {
          const pane = app.session.focusedPane;
          if (!showsTerminal(pane)) return app.bodies.use(pane, (body) => body.search());
          await history.enterCopyMode();
          history.of(app.session.focusedPane)?.search.begin(true);
          app.session.invalidate();
        }),
    },
    {
      id: 'copy.clean',
      title: "Copy the selection without an agent's wraps",
      keywords: 'clean unwrap join gutter indent',
      unavailable: ({ session }) => (history.of(session.focusedPane)?.port.mark ? undefined : 'Nothing is selected'),
      run: ({ session }) => history.use(session.focusedPane, copyClean),
    },
    {
      id: 'copy.reply',
      title: "Copy the agent's last reply",
      keys: ['y'],
      keywords: 'answer message markdown clipboard',
      unavailable: needsTerminal,
      run: (app) => copyReply(app, app.session.focusedPane.selectedTabId),
    },
    {
      id: 'buffer.paste',
      title: 'Paste',
      keys: [']'],
      keywords: 'buffer clipboard',
      unavailable: needsTerminal,
      run: (app) => pasteBuffer(history, app.session.focusedPane),
    },
    {
      id: 'buffer.choose',
      title: 'Choose what to paste',
      keys: ['='],
      keywords: 'buffers clipboard',
      run: () => chooseBuffer(history),
    },
    {
      id: 'copy.searchAll',
      title: 'Search every pane',
      keys: ['/'],
      keywords: 'find grep history scrollback output',
      run: () => searchEveryPane(history),
    },
  ]);

/** Scrolling back, selecting, copy mode, paste buffers and search. */
export function copyFeature(app: App): Feature & { history: HistoryViews } {
  const history = new HistoryViews(app);
  return {
    history,
    actions: copyActions(history),
    regions: () => app.session.visiblePanes.flatMap((pane) => historyBadgePlan(history, pane)),
    paneLayer: (pane) => history.layerOf(pane),
    cursor: () => history.cursor(),
    takeKey: (event) => history.takeKey(event),
    takeMouse: (pane, event, clicks) => takeMouse(history, pane, event, clicks),
    onResume: () => history.reopen(),
  };
}
