import { parseChain } from '../../server/features/tmux/dialect/parse.ts';
import { type Args, parseArgs } from '../../server/features/tmux/dialect/args.ts';
import { bindingName, boundCommand } from '../../server/features/tmux/dialect/binding.ts';
import { commandNamed } from '../../server/features/tmux/dialect/commands/index.ts';
import type { SettingKey, TmuxBinding } from '../../protocol/settings.ts';
import { isBindable, KEY_TABLES, readBinding, splitBindingName } from '../../protocol/tmux/keys.ts';
import { checkedBindingName } from '../../server/core/settings/keys.ts';
import { checkedValue } from '../../server/core/settings/parse.ts';

/** What the commands of a `.tmux.conf` come to. A later one wins. */
export interface Translation {
  settings: Map<SettingKey, unknown>;
  bindings: Map<string, TmuxBinding>;
}

const asNumber = (value: string): unknown => (/^\d+$/.test(value) ? Number(value) : value);

const SETTINGS = new Map<string, [SettingKey, (value: string) => unknown]>([
  ['prefix', ['shortcuts.prefix', String]],
  ['mode-keys', ['terminal.modeKeys', String]],
  ['base-index', ['app.firstWorkspaceNumber', asNumber]],
  ['history-limit', ['terminal.scrollbackLines', asNumber]],
]);

const PLUGINS = 'plugins are not loaded';

const WHY_NOT_OPTION: [RegExp, string][] = [
  [/^@/, PLUGINS],
  [/^mouse$/, 'the mouse is on, unless app.mouse is false'],
  [/^default-(shell|command)$/, 'see the setting terminal.shell'],
  [/^(default-terminal|terminal-|escape-time|focus-events|extended-keys|set-clipboard|xterm-keys)/, 'not needed'],
  [/status|style|colou?r|border|-[fb]g$/, 'programa draws its own interface'],
];

const WHY_NOT_COMMAND: Record<string, string> = {
  'run-shell': 'nothing is run',
  'if-shell': 'conditions are not run',
};

function setOption(args: Args, into: Translation): void {
  const [name = '', value] = args.operands;
  const [key, convert] = SETTINGS.get(name) ?? [];
  if (!key || !convert)
    throw new Error(WHY_NOT_OPTION.find(([names]) => names.test(name))?.[1] ?? 'there is no such setting');
  if (value === undefined || [...'aFuUt'].some((flag) => args.has(flag)))
    throw new Error('only a plain value is taken');
  into.settings.set(key, checkedValue(key, convert(value)));
}

async function bindKey(args: Args, into: Translation): Promise<void> {
  const binding = boundCommand(args, (chain) => parseChain(chain, commandNamed, {}));
  const { command } = readBinding(binding);
  if (/^source-file .*tmux\.conf/.test(command)) throw new Error('settings apply as soon as you save them');
  if (/switch-client -T|key-table/.test(command)) throw new Error('it needs a key table of its own');
  into.bindings.set(checkedBindingName(bindingName(args)), binding);
}

function unbindKey(args: Args, into: Translation): void {
  const name = bindingName(args);
  const [table, key] = splitBindingName(name);
  if (args.has('a')) throw new Error("programa's own keys stay");
  if (!KEY_TABLES.includes(table) || !isBindable(key)) throw new Error('nothing is bound to it');
  into.bindings.set(checkedBindingName(name), null);
}

/** Takes in one command, or throws the reason for leaving it out. */
export async function translate([word = '', ...words]: string[], into: Translation): Promise<void> {
  const command = commandNamed(word);
  const { name } = command;
  if (name === 'set-option' || name === 'set-window-option') setOption(parseArgs(command, words), into);
  else if (name === 'bind-key') await bindKey(parseArgs(command, words), into);
  else if (name === 'unbind-key') unbindKey(parseArgs(command, words), into);
  else throw new Error(/tpm/.test(words.join()) ? PLUGINS : (WHY_NOT_COMMAND[name] ?? 'it is no option or binding'));
}

/** The usual two lines after a change of prefix ask for what happens anyway. */
export function dropPrefixHabits({ bindings }: Translation, prefix: string): void {
  if (bindings.get(`prefix ${prefix}`) === 'send-prefix') bindings.delete(`prefix ${prefix}`);
  if (bindings.get('prefix C-b') === null) bindings.delete('prefix C-b');
}
