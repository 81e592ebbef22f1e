import { type App, type Feature, inGroup } from '../../core/app.ts';
import type { HistoryViews } from '../copy/history-views.ts';
import { Hints } from './hints.tsx';

/** Copying or opening a link, a path or a hash by its label. */
export function hintsFeature(app: App, { history }: { history: HistoryViews }): Feature {
  const hints = new Hints(app, history);
  return {
    actions: inGroup('Copy', [
      {
        id: 'hints.show',
        title: 'Copy or open a link, path or hash',
        keys: ['e'],
        keywords: 'hints labels url file editor commit quick select',
        run: () => app.holdInput(() => hints.show()),
      },
    ]),
    paneLayer: (pane) => hints.layerOf(pane),
    takeMouse: (_pane, event) => {
      const hint = event.action === 'press' ? hints.hintAt(event) : undefined;
      if (hint && (event.button === 'left' || event.button === 'right')) hints.choose(hint, event.button === 'right');
      return hint && (() => {});
    },
  };
}
