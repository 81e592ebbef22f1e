import type { Variable } from '../../../../../protocol/tmux/snapshot.ts';
import type { TmuxSession } from '../../tree.ts';
import type { Args } from '../args.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';

/** None for `-g`. */
function findSession(args: Args, tmux: Tmux): TmuxSession | undefined {
  if (args.has('g')) return undefined;
  const place = tmux.findIfAny(args.get('t'), 'session');
  if (!place) throw new Error(args.has('t') ? `no such session: ${args.get('t')}` : 'no current session');
  return place.session;
}

function describe({ name, value }: Variable, forShell: boolean): string {
  if (!forShell) return value === null ? `-${name}` : `${name}=${value}`;
  return value === null ? `unset ${name};` : `${name}="${value.replace(/[$`"\\]/g, '\\$&')}"; export ${name};`;
}

export const environmentCommands: TmuxCommand[] = [
  {
    name: 'set-environment',
    usage: '[-Fhgru] [-t target-session] variable [value]',
    async run(args, tmux) {
      const [name = '', given] = args.operands;
      if (!name) throw new Error('empty variable name');
      if (name.includes('=')) throw new Error('variable name contains =');
      const session = findSession(args, tmux);
      const removal = ['u', 'r'].find((flag) => args.has(flag));
      if (removal && given !== undefined) throw new Error(`can't specify a value with -${removal}`);
      if (!removal && given === undefined) throw new Error('no value specified');
      const value = given && args.has('F') ? tmux.expand(given, tmux.findIfAny(args.get('t'), 'session')) : given;
      await tmux.call('tmux.set_environment', {
        window_id: session?.windowId,
        name,
        value,
        removed: removal === 'r',
        hidden: args.has('h'),
      });
    },
  },
  {
    name: 'show-environment',
    usage: '[-hgs] [-t target-session] [variable]',
    async run(args, tmux) {
      const [wanted] = args.operands;
      const { environment } = findSession(args, tmux) ?? tmux.snapshot;
      const variables = environment
        .filter(({ name }) => name === (wanted ?? name))
        .sort((a, b) => (a.name < b.name ? -1 : 1));
      if (wanted !== undefined && !variables.length) throw new Error(`unknown variable: ${wanted}`);
      for (const variable of variables)
        if (!!variable.hidden === args.has('h')) tmux.printLine(describe(variable, args.has('s')));
    },
  },
];
