import { isSettingKey, type SettingKey, settingRows } from '../../../protocol/settings.ts';
import { listPlaces } from '../../core/actions/places.ts';
import type { App, Feature } from '../../core/app.ts';
import { openPicker, type PickerItem } from '../../core/components/picker.tsx';
import { ACTION_GROUPS } from '../../core/input/action.ts';
import type { Tmux } from '../tmux/index.ts';

/** `app.asciiOnly` gives `ASCII only`. */
function titleOf(key: SettingKey): string {
  const words = key.replace(/.*\./, '').replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.replace(/^ascii|^./, (start) => start.toUpperCase());
}

/** An item that flips each switch, and one for each choice of a setting that has a few. */
function settingItems(app: App): PickerItem[] {
  const { glyphs } = app.theme;
  return Object.keys(settingRows)
    .filter(isSettingKey)
    .flatMap((key) => {
      const now = app.state.settings[key];
      const row = settingRows[key].unwrap();
      const item = (label: string, value: boolean | string, hint?: string): PickerItem => ({
        label,
        hint,
        glyph: glyphs.setting,
        detail: key,
        keywords: 'setting toggle',
        secondary: true,
        run: async () => {
          await app.call('app.set_setting', { key, value });
          app.notices.show(`${key} is now ${value}`);
        },
      });
      if (typeof now === 'boolean') return [item(`${titleOf(key)}: turn ${now ? 'off' : 'on'}`, !now)];
      if (row.type !== 'enum') return [];
      return row.options.map((value) => item(`${titleOf(key)}: ${value}`, value, value === now ? glyphs.check : ''));
    });
}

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
async function openPalette(app: App, tmux: Tmux): Promise<void> {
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
    amend: tmux.amendPalette,
  });
}

export function paletteFeature({ tmux }: { tmux: Tmux }): Feature {
  const run = (app: App): unknown => openPalette(app, tmux);
  return { actions: [{ id: 'palette.open', title: 'Commands', group: 'General', keys: [':'], unlisted: true, run }] };
}
