import { openPicker, type PickerItem, type PickerOptions } from '../components/picker.tsx';
import { prompt } from '../components/prompt.tsx';
import { ScreenPreview } from '../components/screen-preview.tsx';
import type { App } from '../ui/app.ts';
import type { Action } from './action.ts';
import { listPlaces, type Place, type Places } from './places.ts';
import { closeSession, newSession, renameSession } from './session.ts';

type Choice = PickerItem & Partial<Place>;

async function choose(app: App, kind: keyof Places, options: PickerOptions<Choice>): Promise<void> {
  const items = (await listPlaces(app))[kind];
  openPicker<Choice>(app, {
    ...options,
    items,
    verb: 'go',
    initial: items.findIndex(({ isCurrent }) => isCurrent),
    preview: ({ target }, size) => target && <ScreenPreview target={target} size={size} />,
  });
}

function chooseSession(app: App): Promise<void> {
  const orCreate = (found: readonly Choice[], query: string): readonly Choice[] => {
    const name = query.trim();
    if (found.some(({ label }) => label === name)) return found;
    const label = name ? `New session "${name}"` : 'New session';
    return [...found, { label, glyph: app.theme.glyphs.add, run: () => newSession(app, name) }];
  };
  return choose(app, 'sessions', {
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
    const workspace = app.state.workspaces.find(({ number }) => String(number) === text.trim());
    if (!workspace) throw new Error(text.trim() ? `There is no workspace ${text}` : 'Type a number');
    return app.call('workspace.select', { workspace_id: workspace.id });
  };
  prompt(app, { title: 'Go to a workspace', placeholder: 'Its number', verb: 'go', onSubmit });
}

export const chooserActions: Action[] = [
  { id: 'workspace.askNumber', title: 'Workspace by any number', group: 'Workspaces', keys: ["'"], run: askForNumber },
  {
    id: 'workspace.choose',
    title: 'Choose a workspace',
    group: 'Workspaces',
    keys: ['w'],
    keywords: 'switch list window',
    run: (app) => choose(app, 'workspaces', { title: 'Workspaces', placeholder: 'Find a workspace' }),
  },
  {
    id: 'tab.find',
    title: 'Find a tab',
    group: 'Tabs',
    keys: ['f'],
    keywords: 'switch choose',
    run: (app) => choose(app, 'tabs', { title: 'Tabs', placeholder: 'Find a tab by title, workspace or directory' }),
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
