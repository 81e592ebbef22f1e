import type { SettingKey, TmuxBinding } from '../../protocol/settings.ts';
import { isBindable, readBinding, splitBindingName } from '../../protocol/tmux/keys.ts';
import { checkedBindingName } from '../../server/core/settings/keys.ts';
import { checkedValue } from '../../server/core/settings/parse.ts';
import type { Args } from '../../server/features/tmux/dialect/args.ts';
import { bindingName, boundCommand } from '../../server/features/tmux/dialect/binding.ts';
import { commandNamed } from '../../server/features/tmux/dialect/commands/index.ts';
import { readName } from '../../server/features/tmux/dialect/commands/options.ts';
import { hasEffect } from '../../server/features/tmux/dialect/effects.ts';
import { HOOKS } from '../../server/features/tmux/dialect/hooks.ts';
import { type Parse, parseChain, type Step, storedText } from '../../server/features/tmux/dialect/parse.ts';
import { readScript } from '../../server/features/tmux/dialect/script.ts';
import { copyCommand } from '../../tui/features/tmux/copy-commands.ts';
import { marked, withReferences, withValues } from './variables.ts';

/** What the commands of a `.tmux.conf` come to. A later one wins. */
export interface Translation {
  settings: Map<SettingKey, unknown>;
  bindings: Map<string, TmuxBinding>;
  /** What no setting stands for, but works when the server runs it. */
  commands: string[];
}

const asNumber = (value: string): unknown => (/^\d+$/.test(value) ? Number(value) : value);

const SETTINGS = new Map<string, [SettingKey, (value: string) => unknown]>([
  ['prefix', ['shortcuts.prefix', String]],
  ['mode-keys', ['terminal.modeKeys', String]],
  ['base-index', ['app.firstWorkspaceNumber', asNumber]],
  ['history-limit', ['terminal.scrollbackLines', asNumber]],
]);

const WHY_NOT_OPTION: [RegExp, string][] = [
  [/^(default-terminal|terminal-|escape-time|focus-events|extended-keys|set-clipboard|xterm-keys)/, 'not needed'],
  [/status|style|colou?r|border|-[fb]g$/, 'programa draws its own interface'],
];

const RUN_BY_SERVER = ['run-shell', 'if-shell', 'set-environment', 'source-file'];

const parse: Parse = (chain) => parseChain(chain, commandNamed, {});

function setOption(step: Step, into: Translation): void {
  const [word = '', value] = step.args.operands;
  const { name } = readName(word);
  const [key, convert] = SETTINGS.get(name) ?? [];
  if (key && convert && value !== undefined && ![...'aFuUt'].some((flag) => step.args.has(flag))) {
    into.settings.set(key, checkedValue(key, convert(withValues(value))));
    return;
  }
  // They would count only for the panes that tmux commands open.
  if (/^default-(shell|command)$/.test(name)) throw new Error('see the setting terminal.shell');
  if (!hasEffect(name))
    throw new Error(WHY_NOT_OPTION.find(([names]) => names.test(name))?.[1] ?? 'it has no effect here');
  if (HOOKS.has(name)) checkCommands(value ?? '');
  into.commands.push(withReferences(storedText([step])));
}

/** Throws unless all of them can work, down to those that they would run in turn. */
function checkCommands(text: string): void {
  const steps = parse(readScript(text).flatMap(({ chain }) => chain));
  storedText(steps);
  for (const { command, args } of steps) {
    const [first = '', ...rest] = args.operands;
    if (command.name === 'if-shell') rest.forEach(checkCommands);
    if (command.name === 'confirm-before') checkCommands(first);
    if (command.name === 'send-keys' && args.has('X') && !copyCommand(first, '', 1))
      throw new Error(`unsupported copy mode command: ${first}`);
  }
}

function bindKey(args: Args, into: Translation): void {
  const name = checkedBindingName(bindingName(args));
  const command = withReferences(readBinding(boundCommand(args, parse, marked)).command);
  if (/^source-file .*tmux\.conf/.test(command)) throw new Error('settings apply as soon as you save them');
  checkCommands(command);
  into.bindings.set(name, args.has('r') ? { command, repeat: true } : command);
}

function unbindKey(args: Args, into: Translation): void {
  const name = bindingName(args);
  if (args.has('a')) throw new Error("programa's own keys stay");
  if (!isBindable(splitBindingName(name)[1])) throw new Error('nothing is bound to it');
  into.bindings.set(checkedBindingName(name), null);
}

/** Takes in one command, or throws the reason for leaving it out. */
export function translate(words: string[], into: Translation): void {
  for (const step of parse([words])) {
    const { name } = step.command;
    if (/^set-(option|window-option|hook)$/.test(name)) setOption(step, into);
    else if (name === 'bind-key') bindKey(step.args, into);
    else if (name === 'unbind-key') unbindKey(step.args, into);
    else if (RUN_BY_SERVER.includes(name)) into.commands.push(withReferences(storedText([step])));
    else throw new Error('it is no option, binding or hook');
  }
}

/** The usual two lines after a change of prefix ask for what happens anyway. */
export function dropPrefixHabits({ bindings }: Translation, prefix: string): void {
  if (bindings.get(`prefix ${prefix}`) === 'send-prefix') bindings.delete(`prefix ${prefix}`);
  if (bindings.get('prefix C-b') === null) bindings.delete('prefix C-b');
}
