import { packagePath } from '../base/paths.ts';
import { loadBundle } from '../base/runtime/bundles.ts';
import { REMOTE_COMMAND } from '../client/remote/wire.ts';
import { isHandle } from '../protocol/handles.ts';
import { RELEASE } from '../protocol/release.ts';
import { findTmuxCommand, splitChain } from '../protocol/tmux/words.ts';
import { attach } from './attach.ts';
import { remoteCaller } from './caller.ts';
import type { Command } from './command.ts';
import type * as Completion from './completion/main.ts';
import { Context } from './context.ts';
import { type Dialect, UsageError } from './errors.ts';
import { everyday } from './everyday.ts';
import { commonFlags, type Globals, readGlobals } from './globals.ts';
import type * as Help from './help.ts';
import { type ParsedWords, readArgs } from './params.ts';
import { printLine } from './stdio.ts';
import { parseTmuxWords } from './tmux/parse.ts';
import { workspaceNamed } from './workspace-names.ts';

const loadAll = (): Promise<typeof import('./all-commands.ts')> => import('./all-commands.ts');

interface Step {
  command: Command;
  parsed: ParsedWords;
}

const loadHelp = (): Promise<typeof Help> => loadBundle('cli-help');

/** A whole `;` chain is parsed before any of it runs. */
function parseChain(words: string[]): Step[] {
  const known = everyday.filter(({ dialect }) => dialect === 'tmux');
  return splitChain(words).map(([name = '', ...rest]) => {
    const command = findTmuxCommand(known, name);
    return { command, parsed: parseTmuxWords(command.name, { ...command.params, ...commonFlags }, rest) };
  });
}

async function parseCommand(command: Command, words: string[]): Promise<Step> {
  if (command.forwardsFlags) return { command, parsed: { flags: new Map(), operands: words, trailing: [] } };
  const { parseWords } = await import('./parse.ts');
  return { command, parsed: parseWords(command.name, { ...command.params, ...commonFlags }, words) };
}

/** One run of `programa`, from its words to its exit code. */
export class CommandLine {
  /** How a failure is to be worded. */
  dialect: Dialect = 'programa';
  wantsJson = false;

  async run(argv: string[]): Promise<void> {
    if (argv[0] === '__complete') return showCompletions(argv.slice(1));
    if (argv[0] === REMOTE_COMMAND) return (await import('./remote/serve.ts')).serveRemote((sent) => this.run(sent));
    const { globals, words } = readGlobals(argv);
    // Before the command's own flags are parsed, since those may be what is wrong.
    this.wantsJson =
      !!globals.json || words.slice(0, words.includes('--') ? words.indexOf('--') : undefined).includes('--json');
    // The command line comes as it was typed, and we are that host.
    if (remoteCaller()) globals.host = undefined;
    if (globals.host && !globals.help && words[0] !== 'help') {
      const command = (await loadAll()).findCommand(words)?.command;
      this.dialect = words.length ? (command?.dialect ?? 'programa') : 'tmux';
      if (!command?.staysLocal)
        process.exit(await (await import('./remote/forward.ts')).forward(globals.host, argv, globals));
    }
    if (globals.version)
      return printLine(
        globals.json ? JSON.stringify({ release: RELEASE, path: packagePath() }) : `programa ${RELEASE}`,
      );
    if (words[0] === 'help') return showHelp(words.slice(1));
    if (globals.help) return showHelp(words);
    if (!words.length) {
      this.dialect = 'tmux';
      return attach(new Context(globals), { window: globals.window, createIfNone: !globals.window });
    }

    const steps = await this.parse(words);
    if (!steps) return;
    this.wantsJson = !!globals.json || steps.some(({ parsed }) => parsed.flags.has('json'));
    const context = await runSteps(steps, globals);
    process.exitCode ??= context.exitCode;
    // Output is already written, and closing the socket in good order would add a tenth to a script's call.
    if (context.isConnected) process.exit();
  }

  /** Undefined if the words ask for help, which has then been shown. */
  async parse(words: string[]): Promise<Step[] | undefined> {
    const named = everyday.find(({ name, aliases }) => name === words[0] || aliases?.includes(words[0] as string));
    const found = named ? { command: named, rest: words.slice(1) } : (await loadAll()).findCommand(words);
    if (!found)
      return void (await (words.includes('--help') || words.includes('-h') ? showHelp(words) : refuse(words)));
    this.dialect = found.command.dialect ?? 'programa';
    const steps = this.dialect === 'tmux' ? parseChain(words) : [await parseCommand(found.command, found.rest)];
    const asksForHelp = steps.find(({ parsed }) => parsed.flags.has('help'));
    if (!asksForHelp) return steps;
    printLine(await (await loadHelp()).commandHelp(asksForHelp.command));
  }
}

/** One line of a batch, whose own global flags are the defaults. */
async function runLine(argv: string[], batch: Context): Promise<Context> {
  const { globals, words } = readGlobals(argv);
  if (globals.socket || globals.L || globals.host) throw new UsageError('a line of a batch cannot name another server');
  const steps = (await new CommandLine().parse(words)) ?? [];
  const alone = steps.find(({ command }) => command.runsAlone);
  if (alone) throw new UsageError(`${alone.command.name} cannot run in a batch`);
  const given = Object.entries(globals).filter(([, value]) => value !== undefined);
  return runSteps(steps, { ...batch.globals, ...Object.fromEntries(given) }, batch);
}

async function runSteps(steps: Step[], globals: Globals, batch?: Context): Promise<Context> {
  const flags = new Map(steps.flatMap(({ parsed }) => [...parsed.flags]));
  const common = readArgs('programa', commonFlags, { flags, operands: [], trailing: [] });
  const context = new Context(
    { ...globals, json: common.json ?? globals.json, 'id-format': common['id-format'] ?? globals['id-format'] },
    batch,
  );
  context.runLine = (argv) => runLine(argv, context);
  if (globals.host) {
    const { SshEndpoint } = await import('../client/remote/ssh-endpoint.ts');
    context.endpoint = new SshEndpoint(globals.host, { socket: globals.socket, name: globals.L });
  }
  const calls = steps.map(({ command, parsed }) => {
    // The global --window also satisfies a command that requires its own.
    if (globals.window && !parsed.flags.has('window')) parsed.flags.set('window', [globals.window]);
    return { command, args: readArgs(command.name, command.params, parsed) };
  });
  for (const [index, { command, args }] of calls.entries()) {
    context.isFollowed = index < calls.length - 1;
    await lookUpWorkspaces(command, args, context);
    await command.run(args, context);
  }
  await context.finale?.();
  return context;
}

async function lookUpWorkspaces({ params }: Command, args: Record<string, unknown>, context: Context): Promise<void> {
  for (const [name, { offer }] of Object.entries(params)) {
    const word = args[name];
    if (offer !== 'workspace' || typeof word !== 'string' || isHandle('workspace', word)) continue;
    args[name] = await workspaceNamed(context, word, args.window as string | undefined);
  }
}

async function showHelp(words: string[]): Promise<void> {
  if (words.includes('--man')) return showManPage();
  const help = await loadHelp();
  const topic = words.filter((word) => !word.startsWith('-'));
  const { findCommand, topics } = await loadAll();
  if (!topic.length && !words.includes('--all')) return printLine(await help.shortHelp(topics));
  const command = findCommand(topic)?.command;
  const text = command ? await help.commandHelp(command) : await help.overview(topics, topic);
  return text === undefined ? refuse(topic) : printLine(text);
}

/** Newer releases of npm do not put a package's man page where `man` looks. */
function showManPage(): void {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { error, status } = spawnSync('man', [packagePath('dist', 'programa.1')], { stdio: 'inherit' });
  if (error) throw new UsageError(`cannot run man: ${error.message}`);
  process.exitCode = status ?? 1;
}

async function showCompletions(words: string[]): Promise<void> {
  const { complete } = await loadBundle<typeof Completion>('cli-completion');
  for (const line of await complete((await loadAll()).commands, words)) printLine(line);
}

async function refuse(words: string[]): Promise<never> {
  throw new UsageError((await loadHelp()).explainUnknown((await loadAll()).commands, words));
}
