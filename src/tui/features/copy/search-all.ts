import stringWidth from 'string-width';
import { matcherFor } from '../../../vt/find-text.ts';
import { showSession } from '../../core/actions/session.ts';
import { openPicker, type PickerItem } from '../../core/components/picker.tsx';
import { gap, shownText, sliceSpans, widthOf } from '../../core/components/spans.ts';
import { type HistoryViews, showHistoryAt } from './history-views.ts';

const MAX_HITS = 500;
const MAX_WIDTH = 132;
const MAX_PLACE_WIDTH = 30;
const MAX_LABEL_LENGTH = 400;

/** Cut, or filled with spaces, to exactly this many cells. */
function fitted(text: string, width: number, ellipsis: string): string {
  const whole = [{ text }];
  const kept = widthOf(whole) > width ? [...sliceSpans(whole, 0, width - ellipsis.length), { text: ellipsis }] : whole;
  return [...kept, gap(width - widthOf(kept))].map((span) => shownText(span.text)).join('');
}

/** The line from where its first match is sure to be in view, with every match marked. */
function excerpt(line: string, query: string, room: number, ellipsis: string): Pick<PickerItem, 'label' | 'matches'> {
  const matcher = matcherFor(query);
  const first = Math.max(0, line.search(matcher));
  const fits = first < room && stringWidth(line.slice(0, first + query.length)) < room;
  const start = fits
    ? Math.min(first, line.length - line.trimStart().length)
    : Math.max(0, first - Math.floor(room / 4));
  const rest = line.slice(start, start + MAX_LABEL_LENGTH).replace(/^[\udc00-\udfff]/, '');
  const label = fits || start === 0 ? rest : ellipsis + rest;
  const matches = [...label.matchAll(matcher)].flatMap(({ index, 0: text }) =>
    Array.from({ length: text.length }, (_, offset) => index + offset),
  );
  return { label, matches };
}

async function findHits(
  history: HistoryViews,
  query: string,
  width: number,
  signal: AbortSignal,
): Promise<PickerItem[]> {
  if (query === '') return [];
  const { app } = history;
  const { server } = app.session;
  const how = { pattern: query, ignore_case: matcherFor(query).ignoreCase, limit: MAX_HITS };
  const [{ matches }, { windows }] = await Promise.all([
    server.call('surface.search', how, { signal }),
    server.call('system.tree', { all_windows: true }),
  ]);
  const ellipsis = app.theme.ascii ? '..' : '…';
  const mostPlaceWidth = Math.min(MAX_PLACE_WIDTH, Math.floor(width / 3));
  const found = new Set(matches.map(({ surface_id }) => surface_id));
  const places = windows.flatMap((window) =>
    window.workspaces.flatMap(({ number, title, panes }) =>
      panes
        .flatMap(({ surfaces }) => surfaces.filter(({ id }) => found.has(id)))
        .map((tab) => {
          const session = window.id === app.state.window.id ? '' : `${window.name}:`;
          const tabName = tab.title === title ? '' : ` ${app.theme.glyphs.separator} ${tab.title}`;
          // A long workspace title must leave room for the tab's.
          const room = mostPlaceWidth - Math.min(stringWidth(tabName), Math.floor(mostPlaceWidth / 2));
          const name = fitted(`${session}${number} ${title}`, room, ellipsis).trimEnd() + tabName;
          return { id: tab.id, windowId: window.id, name };
        }),
    ),
  );
  const widest = Math.max(0, ...places.map(({ name }) => stringWidth(name)));
  const placeWidth = Math.min(widest, mostPlaceWidth);
  const columns = new Map(
    places.map((place) => [place.id, { ...place, glyph: `${fitted(place.name, placeWidth, ellipsis)} ` }]),
  );

  return matches.flatMap(({ surface_id, line, text }) => {
    const place = columns.get(surface_id);
    if (!place) return [];
    const run = (): Promise<void> =>
      app.holdInput(async () => {
        if (place.windowId !== app.state.window.id) await showSession(app, place.windowId);
        await showHistoryAt(history, surface_id, line, query);
      });
    return { ...excerpt(text, query, width - placeWidth - 16, ellipsis), glyph: place.glyph, run };
  });
}

export function searchEveryPane(history: HistoryViews): void {
  const { app } = history;
  openPicker(app, {
    title: 'Search every pane',
    placeholder: 'Text to find',
    verb: 'go there',
    empty: 'Type to search the history and screen of every pane',
    width: MAX_WIDTH,
    search: (query, signal) => findHits(history, query, Math.min(MAX_WIDTH, app.session.host.size.width), signal),
  });
}
