import { listPlaces, type Place } from '../../core/actions/places.ts';
import { closeSession, newSession, renameSession } from '../../core/actions/session.ts';
import { selectByNumber } from '../../core/actions/workspaces.ts';
import type { Action, App, Feature } from '../../core/app.ts';
import { openPicker, type PickerItem, type PickerOptions } from '../../core/components/picker.tsx';
import { prompt } from '../../core/components/prompt.tsx';
import { readScreens, withScreenMatches } from './screen-matches.ts';
import { ScreenPreview } from './screen-preview.tsx';

type Choice = PickerItem & Partial<Place>;

function choose(app: App, items: Place[], options: PickerOptions<Choice>): void {
  openPicker<Choice>(app, {
    ...options,
    items,
    verb: 'go',
    initial: items.findIndex(({ isCurrent }) => isCurrent),
    preview: ({ target }, size) => target && <ScreenPreview target={target} size={size} />,
  });
}

async function chooseWorkspace(app: App): Promise<void> {
  choose(app, (await listPlaces(app)).workspaces, { title: 'Workspaces', placeholder: 'Find a workspace' });
}

async function findTab(app: App): Promise<void> {
  const { tabs } = await listPlaces(app);
  const screens = await readScreens(app, tabs);
  choose(app, tabs, {
    title: 'Tabs',
    placeholder: 'Find a tab by title, directory, or text on its screen',
    amend: (found, query) => withScreenMatches(found, screens, query),
  });
}

async function chooseSession(app: App): Promise<void> {
  const orCreate = (found: readonly Choice[], query: string): readonly Choice[] => {
    const name = query.trim();
    if (found.some(({ label }) => label === name)) return found;
    const label = name ? `New session "${name}"` : 'New session';
    return [...found, { label, glyph: app.theme.glyphs.add, run: () => newSession(app, name) }];
  };
  choose(app, (await listPlaces(app)).sessions, {
    title: 'Sessions',
    placeholder: 'Find a session, or name a new one',
    amend: orCreate,
    keys: [
      { key: 'C-r', label: 'rename', run: ({ window }) => window && renameSession(app, window) },
      { key: 'C-x', label: 'kill', run: ({ window }) => window && closeSession(app, window) },
    ],
  });
}

function askForNumber(app: App): void {
  const onSubmit = (text: string): unknown => {
    if (!text.trim()) throw new Error('Type a number');
    return selectByNumber(app, text.trim());
  };
  prompt(app, { title: 'Go to a workspace', placeholder: 'Its number', verb: 'go', onSubmit });
}

const actions: Action[] = [
  { id: 'workspace.askNumber', title: 'Workspace by any number', group: 'Workspaces', keys: ["'"], run: askForNumber },
  {
    id: 'workspace.choose',
    title: 'Choose a workspace',
    group: 'Workspaces',
    keys: ['w'],
    keywords: 'switch list window',
    run: chooseWorkspace,
  },
  {
    id: 'tab.find',
    title: 'Find a tab',
    group: 'Tabs',
    keys: ['f'],
    keywords: 'switch choose',
    run: findTab,
  },
  {
    id: 'session.choose',
    title: 'Choose a session',
    group: 'Sessions',
    keys: ['s'],
    keywords: 'switch list',
    run: chooseSession,
  },
];

export const choosers: Feature = { actions };
