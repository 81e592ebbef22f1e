import { getNodeValue, type Node } from 'jsonc-parser';
import type * as z from 'zod';
import { parseObject } from '../../../base/files/jsonc.ts';
import { lineAt } from '../../../base/files/text-file.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Binding, SettingKey, Settings, TmuxBinding } from '../../../protocol/settings.ts';
import {
  agentCommandRow,
  bindingRow,
  defaultSettings,
  isSettingKey,
  settingRows,
  tmuxBindingRow,
} from '../../../protocol/settings.ts';
import { plainWords } from '../../../protocol/wording/plain-words.ts';
import { checkedBinding, checkedBindingName, keyName } from './keys.ts';

const BINDINGS = 'shortcuts.bindings';
const AGENT_COMMANDS = 'agents.commands';
const TMUX_BINDINGS = 'shortcuts.tmuxBindings';

export interface ParsedSettings {
  values: Settings;
  /** Each starts with its line number. */
  warnings: string[];
  /** Action id → the line of its binding. Absent if the file did not parse. */
  bindingLines?: Record<string, number>;
}

/** A property of the file, with its whole dotted name. */
export interface Entry {
  key: string;
  offset: number;
  value: Node;
}

const isGroup = (key: string): boolean =>
  [BINDINGS, TMUX_BINDINGS, AGENT_COMMANDS].includes(key) ||
  Object.keys(settingRows).some((name) => name.startsWith(`${key}.`));

/** `{"app": {"mouse": false}}` and `{"app.mouse": false}` give the same entry. */
export function entriesOf(object: Node | undefined, prefix = ''): Entry[] {
  return (object?.children ?? []).flatMap((property) => {
    const [name, value] = property.children as [Node, Node];
    const key = prefix + name.value;
    return isGroup(key) && value.type === 'object'
      ? entriesOf(value, `${key}.`)
      : [{ key, offset: name.offset, value }];
  });
}

function checked<Value>(row: z.ZodType<Value>, value: unknown): Value {
  const parsed = row.safeParse(value, { error: plainWords });
  if (parsed.success) return parsed.data;
  throw new Error(parsed.error.issues[0]?.message);
}

/** Throws if the setting cannot have that value. Null stands for the default. */
export function checkedValue(key: SettingKey, value: unknown): unknown {
  const parsed = checked<unknown>(settingRows[key], value ?? undefined);
  return key === 'shortcuts.prefix' ? keyName(parsed as string) : parsed;
}

/** A bad value keeps the one in `lastGood`. A file that does not parse changes nothing. */
export function parseSettings(text: string, lastGood: Settings): ParsedSettings {
  let entries: Entry[];
  try {
    entries = entriesOf(parseObject(text));
  } catch (error) {
    return { values: lastGood, warnings: [`${messageOf(error)}. Nothing was changed`] };
  }

  const values: Record<string, unknown> = defaultSettings();
  const bindings = new Map<string, Binding>();
  const tmuxBindings = new Map<string, TmuxBinding>();
  const bindingLines = new Map<string, number>();
  const lines = new Map<string, number>();
  const warnings: string[] = [];
  for (const { key, offset, value } of entries) {
    const line = lineAt(text, offset);
    const warn = (message: string): unknown => warnings.push(`line ${line}: ${message}`);
    if (lines.has(key)) warn(`${key} is also set on line ${lines.get(key)}. The later one counts`);
    lines.set(key, line);
    try {
      if (key.startsWith(`${BINDINGS}.`)) {
        const id = key.slice(BINDINGS.length + 1);
        bindingLines.set(id, line);
        if (Object.hasOwn(lastGood[BINDINGS], id)) bindings.set(id, lastGood[BINDINGS][id] as Binding);
        bindings.set(id, checkedBinding(checked(bindingRow, getNodeValue(value))));
      } else if (key.startsWith(`${TMUX_BINDINGS}.`)) {
        const name = checkedBindingName(key.slice(TMUX_BINDINGS.length + 1));
        const last = lastGood[TMUX_BINDINGS][name];
        if (last !== undefined) tmuxBindings.set(name, last);
        tmuxBindings.set(name, checked(tmuxBindingRow, getNodeValue(value)));
      } else if (key.startsWith(`${AGENT_COMMANDS}.`)) {
        const name = key.slice(AGENT_COMMANDS.length + 1);
        const set = (argv: unknown): void => {
          values[AGENT_COMMANDS] = { ...(values[AGENT_COMMANDS] as object), [name]: argv };
        };
        if (Object.hasOwn(lastGood[AGENT_COMMANDS], name)) set(lastGood[AGENT_COMMANDS][name]);
        set(checked(agentCommandRow, getNodeValue(value)));
      } else if (isGroup(key)) {
        const kept = Object.entries(lastGood).filter(([name]) => `${name}.`.startsWith(`${key}.`));
        Object.assign(values, Object.fromEntries(kept));
        if (BINDINGS.startsWith(key)) for (const entry of Object.entries(lastGood[BINDINGS])) bindings.set(...entry);
        if (TMUX_BINDINGS.startsWith(key))
          for (const entry of Object.entries(lastGood[TMUX_BINDINGS])) tmuxBindings.set(...entry);
        warn(`${key}: expected an object`);
      } else if (isSettingKey(key)) {
        values[key] = lastGood[key];
        values[key] = checkedValue(key, getNodeValue(value));
      } else if (key !== '$schema') {
        warn(`unknown setting ${key}`);
      }
    } catch (error) {
      warn(`${key}: ${messageOf(error)}`);
    }
  }
  values[BINDINGS] = Object.fromEntries(bindings);
  values[TMUX_BINDINGS] = Object.fromEntries(tmuxBindings);
  return { values: values as Settings, warnings, bindingLines: Object.fromEntries(bindingLines) };
}
