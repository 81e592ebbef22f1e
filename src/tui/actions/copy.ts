import { pageRows } from '../copy/commands.ts';
import { chooseBuffer, pasteBuffer } from '../copy/paste-buffers.tsx';
import type { App } from '../ui/app.ts';
import { showsTerminal } from '../ui/bodies.ts';
import type { Action } from './action.ts';

const needsTerminal = ({ session }: App): string | undefined =>
  showsTerminal(session.focusedPane) ? undefined : 'This pane is not a terminal';

export const copyActions: Action[] = [
  {
    id: 'copy.enter',
    title: 'Copy mode',
    group: 'Copy',
    keys: ['['],
    keywords: 'scroll history scrollback select',
    unavailable: needsTerminal,
    run: ({ history }) => history.enterCopyMode(),
  },
  {
    id: 'copy.pageUp',
    title: 'Copy mode, a page up',
    group: 'Copy',
    keys: ['PPage'],
    keywords: 'scroll history scrollback',
    unavailable: needsTerminal,
    run: ({ history }) => history.enterCopyMode((port) => port.page(-pageRows(port))),
  },
  {
    id: 'copy.search',
    title: "Search this pane's history",
    group: 'Copy',
    keys: [],
    keywords: 'find scrollback',
    run: (app) =>
      app.holdInput(async () => {
        const pane = app.session.focusedPane;
        if (!showsTerminal(pane)) return app.bodies.use(pane, (body) => body.search());
        await app.history.enterCopyMode();
        app.history.of(app.session.focusedPane)?.search.begin(true);
        app.session.invalidate();
      }),
  },
  {
    id: 'buffer.paste',
    title: 'Paste',
    group: 'Copy',
    keys: [']'],
    keywords: 'buffer clipboard',
    unavailable: needsTerminal,
    run: (app) => pasteBuffer(app, app.session.focusedPane),
  },
  {
    id: 'buffer.choose',
    title: 'Choose what to paste',
    group: 'Copy',
    keys: ['='],
    keywords: 'buffers clipboard',
    run: chooseBuffer,
  },
];
