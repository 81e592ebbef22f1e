import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { decodeFile } from '../../../base/files/text-file.ts';
import { packagePath } from '../../../base/paths.ts';
import { shimFolder, tmuxVariable } from '../../../protocol/tmux/shim.ts';
import { toEnvironment } from '../../../protocol/tmux/snapshot.ts';
import type { Args } from '../args.ts';
import { filesMatching, readFileOrInput } from '../files.ts';
import { isTrue } from '../format/expand.ts';
import type { Place } from '../target.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { callerPath } from '../values.ts';

/** Whatever the settings say, the `tmux` of a command that we run is ours, and reaches this server. */
async function environmentFor(tmux: Tmux, place: Place | undefined): Promise<NodeJS.ProcessEnv> {
  const { pid, environment, callerId } = await tmux.snapshot();
  const { path } = tmux.context.socket;
  return {
    ...toEnvironment([...environment, ...(place?.session.environment ?? [])]),
    PATH: `${shimFolder()}:${process.env.PATH}`,
    PROGRAMA_SOCKET_PATH: path,
    PROGRAMA_SURFACE_ID: callerId,
    TMUX: tmuxVariable(path, pid, place?.session),
  };
}

async function runShell(
  args: Args,
  tmux: Tmux,
  place: Place | undefined,
  command: string,
  isShown: boolean,
): Promise<{ code: number; signal?: number }> {
  const shown = isShown ? 'pipe' : 'ignore';
  const child = spawn('/bin/sh', ['-c', command], {
    cwd: callerPath(await tmux.expand(args.get('c') ?? '.', place)),
    env: await environmentFor(tmux, place),
    stdio: ['ignore', shown, args.has('E') ? shown : 'ignore'],
  });
  let last = '\n';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      tmux.print(text);
      last = text;
    });
  }
  const [code, name] = (await once(child, 'close')) as [number, NodeJS.Signals | null];
  if (!last.endsWith('\n')) tmux.print('\n');
  return name ? { code: 128 + constants.signals[name], signal: constants.signals[name] } : { code };
}

/** For `-b`: a process of its own runs the same command in the foreground. */
async function runInBackground(name: string, args: Args, tmux: Tmux, place: Place | undefined): Promise<void> {
  const flags = [
    ...['C', 'F'].flatMap((flag) => (args.has(flag) ? [`-${flag}`] : [])),
    ...['c', 'd'].flatMap((flag) => args.all(flag).flatMap((value) => [`-${flag}`, value])),
    ...(place ? ['-t', place.surface.id] : []),
  ];
  const words = [name, ...flags, '--', ...args.operands].map((word) => word.replace(/;$/, '\\;'));
  const env = await environmentFor(tmux, place);
  await once(
    spawn(process.execPath, [packagePath('bin', 'programa'), 'tmux', ...words], {
      env,
      detached: true,
      stdio: 'ignore',
    }),
    'spawn',
  );
}

export const shellCommands: TmuxCommand[] = [
  {
    name: 'run-shell',
    usage: '[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]',
    async run(args, tmux) {
      const seconds = Number(args.get('d') ?? 0);
      if (!(seconds >= 0)) throw new Error(`invalid delay time: ${args.get('d')}`);
      const place = await tmux.findIfAny(args.get('t'), 'pane');
      if (args.has('b')) return runInBackground('run-shell', args, tmux, place);
      const command = await tmux.expand(args.operands[0] ?? '', place);
      if (seconds) await delay(seconds * 1000);
      if (args.has('C')) return tmux.runScript(command);
      const { code, signal } = await runShell(args, tmux, place, command, true);
      if (!code) return;
      tmux.printLine(`'${command}' ${signal ? `terminated by signal ${signal}` : `returned ${code}`}`);
      tmux.exitCode = code;
    },
  },
  {
    name: 'if-shell',
    usage: '[-bF] [-t target-pane] shell-command command [command]',
    async run(args, tmux) {
      const [format = '', then, otherwise] = args.operands;
      const place = await tmux.findIfAny(args.get('t'), 'pane');
      if (args.has('b') && !args.has('F')) return runInBackground('if-shell', args, tmux, place);
      const condition = await tmux.expand(format, place);
      const holds = args.has('F')
        ? isTrue(condition)
        : (await runShell(args, tmux, place, condition, false)).code === 0;
      await tmux.runScript((holds ? then : otherwise) ?? '');
    },
  },
  {
    name: 'source-file',
    usage: '[-Fnq] [-t target-pane] path ...',
    async run(args, tmux) {
      for (const word of args.operands) {
        const pattern = args.has('F') ? await tmux.expand(word, await tmux.findIfAny(args.get('t'), 'pane')) : word;
        const files = pattern === '-' ? [pattern] : filesMatching(callerPath(pattern));
        if (!files.length && !args.has('q')) tmux.fail(new Error(`No such file or directory: ${pattern}`));
        for (const file of files) {
          const { text } = decodeFile(await readFileOrInput(file));
          await tmux.runScript(text, { file, parseOnly: args.has('n') });
        }
      }
    },
  },
  {
    name: 'wait-for',
    usage: '[-LSU] channel',
    run(args, tmux) {
      const action = args.has('S') ? 'signal' : args.has('L') ? 'lock' : args.has('U') ? 'unlock' : 'wait';
      return tmux.call('tmux.wait_for', { channel: args.operands[0] ?? '', action });
    },
  },
];
