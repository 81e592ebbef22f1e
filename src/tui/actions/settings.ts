import { isSettingKey, type SettingKey, settingRows } from '../../protocol/settings.ts';
import type { PickerItem } from '../components/picker.tsx';
import type { App } from '../ui/app.ts';

/** As with git, the variable is a shell command and may have flags. The path is only ever an argument. */
const RUN_EDITOR =
  'editor=$VISUAL; [ -n "$editor" ] || editor=$EDITOR; [ -n "$editor" ] || editor=vi; eval "$editor \\"\\$1\\""';
/** Else the tab would close with the reason. */
const KEEP_FAILURE = `|| { printf '\\nThe editor failed. Set EDITOR to choose one. Enter closes this tab. '; read -r _; }`;

export async function editSettings(app: App): Promise<void> {
  const { path } = await app.call('app.settings_file', {});
  const { VISUAL = '', EDITOR = '' } = process.env;
  const { surface_id } = await app.call('surface.create', {
    pane_id: app.state.layout.focusedPaneId,
    argv: ['/bin/sh', '-c', `${RUN_EDITOR} ${KEEP_FAILURE}`, 'editor', path],
    // This terminal's choice is newer than the server's, but another machine may not have that editor.
    env: (VISUAL || EDITOR) && !app.session.server.remote ? { VISUAL, EDITOR } : undefined,
  });
  await app.call('surface.action', { surface_id, action: 'rename', title: 'settings.json' });
  await app.call('surface.focus', { surface_id });
}

/** `app.asciiOnly` gives `ASCII only`. */
function titleOf(key: SettingKey): string {
  const words = key.replace(/.*\./, '').replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.replace(/^ascii|^./, (start) => start.toUpperCase());
}

/** An item that flips each switch, and one for each choice of a setting that has a few. */
export function settingItems(app: App): PickerItem[] {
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
