import { openPicker, type PickerItem } from '../components/picker.tsx';
import { withTmuxCommand } from '../tmux/palette-item.ts';
import type { App } from '../ui/app.ts';
import { ACTION_GROUPS } from './action.ts';
import { listPlaces } from './places.ts';
import { settingItems } from './settings.ts';

async function actionItems(app: App): Promise<PickerItem[]> {
  const { keyboard } = app;
  const offered = await Promise.all(keyboard.keymap.actions.map((action) => action.isOffered?.(app) ?? true));
  return keyboard.keymap.actions
    .filter(({ unlisted }, index) => !unlisted && offered[index])
    .sort((a, b) => ACTION_GROUPS.indexOf(a.group) - ACTION_GROUPS.indexOf(b.group))
    .map((action) => ({
      label: action.title,
      glyph: ' ',
      hint: keyboard.hintFor(action.id),
      keywords: `${action.keywords ?? ''} ${action.id}`,
      disabled: action.unavailable?.(app),
      run: () => action.run(app),
    }));
}

/** All that a person can do, go to or switch. What cannot be done now comes last. */
export async function openPalette(app: App): Promise<void> {
  const [actions, places] = await Promise.all([actionItems(app), listPlaces(app)]);
  const placeItems = (kind: keyof typeof places, hint: string): PickerItem[] =>
    places[kind]
      .filter(({ isCurrent }) => !isCurrent)
      .map((place) => ({ ...place, hint, keywords: hint, secondary: true }));
  const items = [
    ...actions,
    ...placeItems('workspaces', 'workspace'),
    ...placeItems('tabs', 'tab'),
    ...placeItems('sessions', 'session'),
    ...settingItems(app),
  ].sort((a, b) => Number(!!a.disabled) - Number(!!b.disabled));
  openPicker(app, {
    title: 'Commands',
    placeholder: 'An action, a workspace, a tab, a setting or a tmux command',
    verb: 'run',
    items,
    amend: (found, query) => withTmuxCommand(app, found, query),
  });
}
