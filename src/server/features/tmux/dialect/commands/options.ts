import { isUsable } from '../../../../../base/files/executables.ts';
import { messageOf } from '../../../../../protocol/errors.ts';
import {
  OPTIONS,
  type OptionRow,
  type OptionScope,
  type OptionValues,
  optionRow,
  SCOPES,
} from '../../../../../protocol/tmux/options.ts';
import { commandsMatching, wholeNumber } from '../../../../../protocol/tmux/words.ts';
import type { Place, TmuxSnapshot } from '../../tree.ts';
import type { Args } from '../args.ts';
import { hasEffect } from '../effects.ts';
import { HOOKS, withoutIndex } from '../hooks.ts';
import { storedText } from '../parse.ts';
import { quoteWord } from '../script.ts';
import { storeOptions } from '../store-options.ts';
import { markOf, type Tmux, type TmuxCommand } from '../tmux.ts';

/** The set of options that a command's flags pick out. */
interface Level {
  scope: OptionScope;
  /** None for a global set. */
  place?: Place;
  own: OptionValues;
  inherited: OptionValues;
}

const KNOWN = [...SCOPES.flatMap((scope) => Object.keys(OPTIONS[scope])), ...HOOKS.keys()].map((name) => ({ name }));

/** `name` is whole, and `index` is like `[2]` or empty. */
export function readName(word: string): { name: string; index: string } {
  const [, start = '', index = ''] = /^(.*?)(\[\d+\])?$/s.exec(word) ?? [];
  if (start.startsWith('@')) return { name: start, index };
  const [only, another] = commandsMatching(KNOWN, start.replace(/color\b/, 'colour'));
  if (!only || another) throw new Error(`${only ? 'ambiguous' : 'invalid'} option: ${word}`);
  return { name: only.name, index };
}

/** With a name, only what that option has. */
function globalValues(scope: OptionScope, { options }: TmuxSnapshot, only: string | undefined): OptionValues {
  const set = options[scope === 'pane' ? 'window' : scope];
  if (only?.startsWith('@')) return set;
  const rows = scope === 'window' || scope === 'pane' ? [OPTIONS.window, OPTIONS.pane] : [OPTIONS[scope]];
  const values: OptionValues = {};
  for (const name of only ? [only] : rows.flatMap(Object.keys)) {
    const row = optionRow(name);
    if (row?.type === 'array' && keysOf(name, set).length === 0)
      Object.assign(values, arrayItems(name, row.default, 0));
    else if (row && row.type !== 'array') values[name] = options.settings[name] ?? row.default;
  }
  return Object.assign(values, set);
}

function findLevel(args: Args, tmux: Tmux, name: string | undefined, forWindow: boolean): Level {
  const byFlags = args.has('s') ? 'server' : args.has('p') ? 'pane' : forWindow || args.has('w') ? 'window' : 'session';
  const declared = optionRow(name ?? '')?.scope ?? HOOKS.get(name ?? '');
  const scope = declared === 'pane' && byFlags !== 'pane' ? 'window' : (declared ?? byFlags);
  const globals = globalValues(scope, tmux.snapshot, name);
  if (scope === 'server' || args.has('g')) return { scope, own: globals, inherited: {} };
  const target = args.get('t');
  const place = tmux.findIfAny(target, forWindow ? 'window' : 'pane');
  if (!place) throw new Error(target === undefined ? `no current ${scope}` : `no such ${scope}: ${target}`);
  const { options: own } = scope === 'pane' ? place.surface : place[scope];
  return { scope, place, own, inherited: { ...globals, ...(scope === 'pane' && place.window.options) } };
}

const keysOf = (name: string, values: OptionValues): string[] =>
  name.startsWith('@')
    ? [name].filter((key) => key in values)
    : Object.keys(values).filter((key) => key === name || key.startsWith(`${name}[`));

const sortKey = (key: string): string => key.replace(/\d+(?=\]$)/, (index) => index.padStart(10, '0'));

function arrayItems(name: string, text: string, first: number): OptionValues {
  if (HOOKS.has(name)) return text ? { [`${name}[${first}]`]: text } : {};
  const items = text.split(name === 'update-environment' ? /[ ,]/ : ',').filter(Boolean);
  // With no item at all, the default would count again.
  if (name === 'update-environment' && items.length === 0) items.push('');
  return Object.fromEntries(items.map((item, index) => [`${name}[${first + index}]`, item]));
}

/** With no value, a flag or one of a choice's first two is turned over. */
function checkedValue(row: OptionRow, value: string | undefined, old: string): string {
  const { type, choices = ['off', 'on'] } = row;
  if (!value && (type === 'flag' || (type === 'choice' && value === undefined))) {
    return choices[1 - choices.indexOf(old)] ?? old;
  }
  if (value === undefined) throw new Error('empty value');
  if (type === 'flag') {
    if (!/^(on|yes|1|off|no|0)$/i.test(value)) throw new Error(`bad value: ${value}`);
    return /^(on|yes|1)$/i.test(value) ? 'on' : 'off';
  }
  if (type === 'choice' && !choices.includes(value)) throw new Error(`unknown value: ${value}`);
  if (type !== 'number') return value;
  try {
    return String(wholeNumber('value is', value, 0));
  } catch (error) {
    throw new Error(`${messageOf(error)}: ${value}`);
  }
}

function changesFor(
  args: Args,
  name: string,
  index: string,
  value: string | undefined,
  level: Level,
): Record<string, string | null> {
  const { own, inherited } = level;
  const key = name + index;
  const row = optionRow(name) ?? { type: HOOKS.has(name) ? 'array' : 'text', default: '' };
  if (index && row.type !== 'array') throw new Error(`not an array: ${key}`);
  const existing = keysOf(key, own);
  const cleared = (): Record<string, null> => Object.fromEntries(existing.map((each) => [each, null]));
  // The other items of an array may be defaults, which count only while none is set.
  const kept = row.type === 'array' && Object.fromEntries(keysOf(name, own).map((each) => [each, own[each] as string]));
  if (args.has('u') || args.has('U')) return { ...kept, ...cleared() };
  if (args.has('o') && existing.length) throw new Error(`already set: ${key}`);
  const checked = checkedValue(row, value, own[key] ?? inherited[key] ?? '');
  if (name === 'default-shell' && !(checked.startsWith('/') && isUsable(checked, 'isFile')))
    throw new Error(`not a suitable shell: ${checked}`);
  if (row.type === 'array' && !index) {
    if (!args.has('a')) return { ...cleared(), ...arrayItems(name, checked, 0) };
    const last = Math.max(-1, ...existing.map((each) => Number(each.slice(name.length + 1, -1))));
    return {
      ...kept,
      ...arrayItems(name, checked, last + 1),
    };
  }
  const start = args.has('a') && (row.type === 'text' || index) ? (own[key] ?? '') : '';
  return { ...kept, [key]: start + (start && /^[^@].*-style$/.test(name) ? ',' : '') + checked };
}

/** `-q` hides the faults of a name or a target, but not those of a value. */
const quietly = (args: Args, error: unknown): void => {
  if (
    !args.has('q') ||
    !/^(invalid option|ambiguous option|no such|no current|already set)/.test((error as Error).message)
  )
    throw error;
};

async function setOption(args: Args, tmux: Tmux, forWindow: boolean): Promise<void> {
  const [written = '', given] = args.operands;
  const isFormat = args.has('F') || written.includes('#');
  const place = isFormat ? tmux.findIfAny(args.get('t'), forWindow ? 'window' : 'pane') : undefined;
  const word = tmux.expand(written, place);
  const value = given !== undefined && args.has('F') ? tmux.expand(given, place) : given;
  const { name, index } = readName(word);
  const level = findLevel(args, tmux, name, forWindow);
  const values = changesFor(
    args,
    name,
    index,
    value && HOOKS.has(name) ? storedText(tmux.parseScript(value).flat()) : value,
    level,
  );
  storeOptions(tmux.server, level, values);
  if (tmux.caller.isTyped && !tmux.isHook && !hasEffect(name))
    tmux.caller.printError(`${name} has no effect in programa`);
}

async function showOptions(args: Args, tmux: Tmux, forWindow: boolean, onlyHooks = false): Promise<void> {
  const [word] = args.operands;
  const { name, index = '' } = word === undefined ? {} : readName(word);
  const { own, inherited, place, scope } = findLevel(args, tmux, name, forWindow);
  const values = args.has('A') ? { ...inherited, ...own } : own;
  const sorted = (keys: string[]): string[] => keys.sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
  // Globally, a hook that is not set is listed by its name alone.
  const keysOfHook = (hook: string): string[] => {
    const keys = sorted(keysOf(hook + index, values));
    return keys.length || place || index || args.has('v') ? keys : [hook];
  };
  const hooks = (): string[] =>
    [...HOOKS.keys()].filter((hook) => scope !== 'server' && (HOOKS.get(hook) === 'session') === (scope === 'session'));
  const all = (): string[] => [
    ...(onlyHooks ? [] : sorted(Object.keys(values).filter((key) => !HOOKS.has(withoutIndex(key))))),
    ...(onlyHooks || args.has('H') ? hooks().flatMap(keysOfHook) : []),
  ];
  const keys = !name ? all() : HOOKS.has(name) ? keysOfHook(name) : sorted(keysOf(name + index, values));
  if (name?.startsWith('@') && !keys.length) throw new Error(`invalid option: ${word}`);
  for (const key of keys) {
    const value = values[key];
    const shown = value === undefined || HOOKS.has(withoutIndex(key)) ? value : quoteWord(value);
    if (args.has('v')) tmux.printLine(value ?? '');
    else tmux.printLine(shown === undefined ? key : `${key}${key in own ? '' : '*'} ${shown}`);
  }
}

export const optionCommands: TmuxCommand[] = [
  {
    name: 'set-hook',
    usage: '[-agpRuw] [-t target-pane] hook [command]',
    run: (args, tmux) =>
      args.has('R')
        ? tmux.runHook(args.operands[0] ?? '', markOf(tmux.findIfAny(args.get('t'), 'pane')))
        : setOption(args, tmux, false),
  },
  {
    name: 'show-hooks',
    usage: '[-gpw] [-t target-pane] [hook]',
    run: (args, tmux) => showOptions(args, tmux, false, true),
  },
  {
    name: 'set-option',
    usage: '[-aFgopqsuUw] [-t target-pane] option [value]',
    run: (args, tmux) => setOption(args, tmux, false).catch((error) => quietly(args, error)),
  },
  {
    name: 'set-window-option',
    usage: '[-aFgoqu] [-t target-window] option [value]',
    run: (args, tmux) => setOption(args, tmux, true).catch((error) => quietly(args, error)),
  },
  {
    name: 'show-options',
    usage: '[-AgHpqsvw] [-t target-pane] [option]',
    run: (args, tmux) => showOptions(args, tmux, false).catch((error) => quietly(args, error)),
  },
  {
    name: 'show-window-options',
    usage: '[-gv] [-t target-window] [option]',
    run: (args, tmux) => showOptions(args, tmux, true),
  },
];
