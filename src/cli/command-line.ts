import { RELEASE } from '../protocol/release.ts';
import { attach } from './attach.ts';
import { loadBundle } from './bundles.ts';
import { type Command, type ParsedWords, readArgs } from './command.ts';
import { families } from './commands/index.ts';
import { looksLikePath, openPath } from './commands/workspaces.ts';
import type * as Completion from './completion/main.ts';
import { Context } from './context.ts';
import { type Dialect, UsageError } from './errors.ts';
import { commonFlags, type Globals, readGlobals } from './globals.ts';
import type * as Help from './help.ts';
import { printLine } from './stdio.ts';
import { commandsMatching, findTmuxCommand, parseTmuxWords, splitChain } from './tmux/parse.ts';

const commands = families.flatMap((family) => family.commands);

interface Step {
  command: Command;
  parsed: ParsedWords;
}

const loadHelp = (): Promise<typeof Help> => loadBundle('cli-help');

/** The command that the words start with, and the words after its name. */
export function findCommand(words: string[]): { command: Command; rest: string[] } | undefined {
  const [first = ''] = words;
  if (looksLikePath(first)) return { command: openPath, rest: words };
  // The longest name wins, so that `markdown open` can stand beside `markdown`.
  for (let length = Math.min(words.length, 3); length > 0; length--) {
    const name = words.slice(0, length).join(' ');
    const command = commands.find((candidate) => candidate.name === name || candidate.aliases?.includes(name));
    if (command) return { command, rest: words.slice(length) };
  }
  const [only, another] = commandsMatching(commands, first.replace(/;$/, ''));
  return only?.dialect === 'tmux' && !another ? { command: only, rest: words.slice(1) } : undefined;
}

/** A whole `;` chain is parsed before any of it runs. */
function parseChain(words: string[]): Step[] {
  const known = commands.filter(({ dialect }) => dialect === 'tmux');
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

  async run(argv: string[]): Promise<void> {
    if (argv[0] === '__complete') return showCompletions(argv.slice(1));
    const { globals, words } = readGlobals(argv);
    if (globals.version) return printLine(`programa ${RELEASE}`);
    if (words[0] === 'help') return showHelp(words.slice(1));
    if (globals.help) return showHelp(words);
    if (!words.length) {
      this.dialect = 'tmux';
      return attach(new Context(globals), { window: globals.window, createIfNone: !globals.window });
    }

    const found = findCommand(words);
    if (!found) return words.includes('--help') || words.includes('-h') ? showHelp(words) : refuse(words);
    this.dialect = found.command.dialect ?? 'programa';
    const steps = this.dialect === 'tmux' ? parseChain(words) : [await parseCommand(found.command, found.rest)];
    const asksForHelp = steps.find(({ parsed }) => parsed.flags.has('help'));
    if (asksForHelp) return printLine(await (await loadHelp()).commandHelp(asksForHelp.command));
    await runSteps(steps, globals);
  }
}

async function runSteps(steps: Step[], globals: Globals): Promise<void> {
  const flags = new Map(steps.flatMap(({ parsed }) => [...parsed.flags]));
  const common = readArgs('programa', commonFlags, { flags, operands: [], trailing: [] });
  const context = new Context({
    ...globals,
    json: common.json ?? globals.json,
    'id-format': common['id-format'] ?? globals['id-format'],
  });
  const calls = steps.map(({ command, parsed }) => {
    // The global --window also satisfies a command that requires its own.
    if (globals.window && !parsed.flags.has('window')) parsed.flags.set('window', [globals.window]);
    return { command, args: readArgs(command.name, command.params, parsed) };
  });
  for (const [index, { command, args }] of calls.entries()) {
    context.isFollowed = index < calls.length - 1;
    await command.run(args, context);
  }
  await context.finale?.();
  await context.close();
  process.exitCode ??= context.exitCode;
}

async function showHelp(words: string[]): Promise<void> {
  const help = await loadHelp();
  const topic = words.filter((word) => !word.startsWith('-'));
  const command = findCommand(topic)?.command;
  const text = command ? await help.commandHelp(command) : await help.overview(families, topic);
  return text === undefined ? refuse(topic) : printLine(text);
}

async function showCompletions(words: string[]): Promise<void> {
  const { complete } = await loadBundle<typeof Completion>('cli-completion');
  for (const line of await complete(commands, words)) printLine(line);
}

async function refuse(words: string[]): Promise<never> {
  throw new UsageError((await loadHelp()).explainUnknown(commands, words));
}
