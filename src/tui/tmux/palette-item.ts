import { COMMAND_NAMES } from '../../protocol/tmux/command-names.ts';
import type { PickerItem } from '../components/picker.tsx';
import type { App } from '../ui/app.ts';

/** Adds what is typed to the palette's list, if it starts like a tmux command: first, unless it is plain words. */
export function withTmuxCommand(app: App, found: readonly PickerItem[], query: string): readonly PickerItem[] {
  const command = query.trim().replace(/^(:|tmux )\s*/, '');
  const [word = ''] = command.split(/\s/);
  const isWhole = COMMAND_NAMES.some(({ name, aliases }) => name === word || aliases.includes(word));
  const isShortened =
    (word !== command || word.includes('-')) && COMMAND_NAMES.some(({ name }) => name.startsWith(word));
  if (!isWhole && !isShortened) return found;
  // `new tab` and `split right` start like commands too.
  const isPlain = !/-|^\s*(:|tmux )/.test(query) && found.some(({ label }) => label.toLowerCase().includes(word));
  const item = { label: command, glyph: ':', hint: 'tmux', run: () => app.tmux.run(command) };
  return isPlain ? [...found, item] : [item, ...found];
}
