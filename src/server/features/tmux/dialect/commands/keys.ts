import { hasCode } from '../../../../../protocol/errors.ts';
import type { ResultOf } from '../../../../../protocol/methods/index.ts';
import { PREFIX } from '../../../../../protocol/prefix.ts';
import type { TmuxBinding } from '../../../../../protocol/settings.ts';
import {
  isBindable,
  KEY_TABLES,
  readBinding,
  splitBindingName,
  TMUX_EQUIVALENTS,
} from '../../../../../protocol/tmux/keys.ts';
import type { Args } from '../args.ts';
import { bindingName, boundCommand } from '../binding.ts';
import { quoteWord } from '../script.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

type Bound = ResultOf<'client.bind_keys'>;

/** By table and key: the actions that tmux has a command for, under the commands that were bound. */
function inForce({ prefix, actionKeys, bindings }: Bound): [string, NonNullable<TmuxBinding>][] {
  const all: Record<string, TmuxBinding> = { [`prefix ${prefix}`]: 'send-prefix' };
  const rebound: Record<string, TmuxBinding> = {};
  for (const [id, defaultKey, command] of TMUX_EQUIVALENTS) {
    const keys = id in actionKeys ? actionKeys[id] : defaultKey;
    const [first, second, third] = typeof keys === 'string' ? [PREFIX, keys] : (keys ?? []);
    const name = second ? (first === PREFIX || first === prefix) && `prefix ${second}` : first && `root ${first}`;
    const repeat = /^pane\.(focus|resize)/.test(id);
    if (name && !third) (id in actionKeys ? rebound : all)[name] = { command, repeat };
  }
  return Object.entries({ ...all, ...rebound, ...bindings }).flatMap(([name, bound]) => (bound ? [[name, bound]] : []));
}

const listBound = async (tmux: Tmux): Promise<Bound> => tmux.call('client.bind_keys', { bindings: {} });

/** A table of the person's own exists while a key is bound in it. */
export async function checkTable(tmux: Tmux, table: string): Promise<void> {
  if (KEY_TABLES.includes(table) || inForce(await listBound(tmux)).some(([name]) => name.startsWith(`${table} `)))
    return;
  throw new Error(`table ${table} doesn't exist`);
}

async function bind(tmux: Tmux, name: string, binding: TmuxBinding): Promise<void> {
  await tmux.call('client.bind_keys', { bindings: { [name]: binding } }).catch((error: unknown) => {
    const isAboutKey = hasCode(error, 'invalid_params') && /is not a key/.test((error as Error).message);
    throw isAboutKey ? new Error(`unknown key: ${splitBindingName(name)[1]}`) : error;
  });
}

async function unbind(args: Args, tmux: Tmux): Promise<void> {
  const name = bindingName(args);
  const [table, key] = splitBindingName(name);
  if (args.has('a') === args.operands.length > 0) throw new Error(args.has('a') ? 'key given with -a' : 'missing key');
  await checkTable(tmux, table);
  if (args.has('a')) {
    const names = inForce(await listBound(tmux)).filter(([bound]) => bound.startsWith(name));
    await tmux.call('client.bind_keys', { bindings: Object.fromEntries(names.map(([bound]) => [bound, null])) });
  } else if (isBindable(key)) {
    await bind(tmux, name, null);
  }
}

async function listKeys(args: Args, tmux: Tmux): Promise<void> {
  const [wantedKey] = args.operands;
  const wantedTable = args.get('T');
  if (wantedTable) await checkTable(tmux, wantedTable);
  const bound = await listBound(tmux);
  const rows = inForce(bound)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, binding]) => {
      const [table, key] = splitBindingName(name);
      return { table, key, ...readBinding(binding) };
    })
    .filter(({ table, key }) => table === (wantedTable ?? table) && key === (wantedKey ?? key));
  if (wantedKey && rows.length === 0) throw new Error(`unknown key: ${wantedKey}`);
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(({ length }) => length));
  const tableWidth = widest(rows.map(({ table }) => table));
  const keyWidth = widest(rows.map(({ key }) => quoteWord(key)));
  const noRepeat = rows.some(({ repeat }) => repeat) ? '   ' : '';
  for (const { table, key, command, repeat } of rows) {
    const place = `-T ${table.padEnd(tableWidth)} ${quoteWord(key).padEnd(keyWidth)}`;
    const escaped = command.replaceAll(' ; ', ' \\; ');
    if (args.has('N'))
      tmux.printLine(`${table === 'prefix' ? bound.prefix : table} ${key.padEnd(keyWidth)} ${command}`);
    else tmux.printLine(`bind-key ${repeat ? '-r ' : noRepeat}${place} ${escaped}`);
  }
}

export const keyCommands: TmuxCommand[] = [
  {
    name: 'bind-key',
    usage: '[-nr] [-N note] [-T key-table] key command [argument ...]',
    run: async (args, tmux) => bind(tmux, bindingName(args), boundCommand(args, tmux.parse, tmux.variable)),
  },
  {
    name: 'unbind-key',
    usage: '[-anq] [-T key-table] [key]',
    run: (args, tmux) =>
      unbind(args, tmux).catch((error: unknown) => {
        if (!args.has('q')) throw error;
      }),
  },
  { name: 'list-keys', usage: '[-aN] [-T key-table] [key]', run: listKeys },
];
