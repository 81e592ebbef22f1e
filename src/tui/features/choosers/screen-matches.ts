import { matcherFor } from '../../../vt/find-text.ts';
import type { Place } from '../../core/actions/places.ts';
import type { App } from '../../core/app.ts';

/** Nearly every screen has any one letter. */
const MIN_QUERY_LENGTH = 2;

/** The lines that each tab shows, bottom first. */
export type Screens = Map<Place, string[]>;

export async function readScreens(app: App, tabs: Place[]): Promise<Screens> {
  const read = async (tab: Place): Promise<[Place, string[]]> => {
    // It fails for a tab that is no terminal, or has just closed.
    const { text } = await app.call('surface.read_text', tab.target).catch(() => ({ text: '' }));
    return [tab, text.split('\n').reverse()];
  };
  return new Map(await Promise.all(tabs.map(read)));
}

/** Adds the tabs that were not found by name but show the text. Each has the matching line as its detail. */
export function withScreenMatches<Item extends Partial<Place>>(
  found: readonly Item[],
  screens: Screens,
  query: string,
): readonly (Item | Place)[] {
  if (query.trim().length < MIN_QUERY_LENGTH) return found;
  const matcher = matcherFor(query);
  const listed = new Set(found.map(({ target }) => target));
  const showing = [...screens].flatMap(([tab, lines]) => {
    const line = listed.has(tab.target) ? undefined : lines.find((text) => text.search(matcher) >= 0);
    if (line === undefined) return [];
    // From the word that matches, as the list is narrow.
    return [{ ...tab, detail: line.slice(line.lastIndexOf(' ', line.search(matcher)) + 1) }];
  });
  return [...found, ...showing];
}
