// A bundle of its own, loaded only for help and for unknown commands: yargs takes longer to load than a call to run.
import yargs, { type Argv } from 'yargs';
import type { Command, Family } from './command.ts';
import { commonFlags, globalFlags } from './globals.ts';
import { flagsOf, operandsOf, type Params } from './params.ts';
import { usageOf } from './synopsis.ts';
import { tmuxHint } from './tmux/parse.ts';

const MAX_WIDTH = 100;

function newYargs(): Argv {
  const width = Math.min(MAX_WIDTH, process.stdout.columns || MAX_WIDTH);
  return yargs([]).scriptName('programa').locale('en').help(false).version(false).exitProcess(false).wrap(width);
}

/** yargs's tables of flags, by heading. */
async function flagTables(groups: Record<string, Params>): Promise<string> {
  const page = newYargs();
  for (const [title, params] of Object.entries(groups)) {
    for (const [name, { help, alias, placeholder, required }] of flagsOf(params)) {
      const names = alias ? [name, alias] : [name];
      if (placeholder) names.push(`${names.pop()} <${placeholder}>`);
      page.option(names[0] as string, { group: `${title}:`, describe: help, alias: names[1], demandOption: required });
    }
  }
  // yargs has no placeholders, and takes a letter that has one for a long flag.
  return (await page.getHelp()).replace(/^( +)--(\w <\S+)/gm, (_, indent, flag) =>
    `  -${flag}`.padEnd(indent.length + 2 + flag.length),
  );
}

function table(
  title: string,
  rows: [string, string][],
  width = Math.max(...rows.map(([name]) => name.length)),
): string {
  return [`${title}:`, ...rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`)].join('\n');
}

export async function commandHelp(command: Command): Promise<string> {
  const { summary, details, aliases, params, example } = command;
  const operands = operandsOf(params).map(([name, { help }]): [string, string] => [name, help]);
  return [
    `Usage: ${usageOf(command)}`,
    await newYargs()
      .usage([`${summary}.`, details].filter(Boolean).join(' '))
      .getHelp(),
    aliases && `Also: ${aliases.join(', ')}`,
    operands.length > 0 && table('Arguments', operands),
    await flagTables({ Flags: params, 'Common flags': commonFlags }),
    `Example:\n  programa ${example}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

type Topics = Record<string, Family[]>;

/** Few enough to fit 24 rows of 80 columns. */
const FIRST_COMMANDS = {
  Tasks: ['task new', 'task list', 'task land', 'task drop'],
  Agents: ['inbox', 'list-agents', 'prompt-agent'],
  Sessions: ['new-session', 'attach-session', 'list-sessions', 'tmux'],
};

export async function shortHelp(topics: Topics): Promise<string> {
  const commands = Object.values(topics).flatMap((families) => families.flatMap((family) => family.commands));
  const tables = Object.entries(FIRST_COMMANDS).map(([title, names]) => {
    const shown = names.flatMap((first) => commands.filter(({ name }) => name === first));
    const rows = shown.map(({ name, aliases, summary }): [string, string] => [aliases?.[0] ?? name, summary]);
    return table(title, rows, 'prompt-agent'.length);
  });
  const topicList = newYargs()
    .wrap(80)
    .usage(`Topics: ${Object.keys(topics).join(', ')}`);
  return [
    'Usage: programa [<command>] [args]\nWith no command, it opens your latest session. In it, C-b ? shows the keys.',
    tables.join('\n'),
    `More: programa help <topic>, help --all, help --man, or <command> --help\n${await topicList.getHelp()}`,
  ].join('\n\n');
}

/** The commands of a topic, those whose names begin with the words, or with no words all. Undefined if there are none. */
export async function overview(topics: Topics, words: string[]): Promise<string | undefined> {
  const topic = Object.hasOwn(topics, words.join(' ')) ? topics[words.join(' ')] : undefined;
  const prefix = topic ? '' : words.map((word) => `${word} `).join('');
  const isShown = ({ name, isRepeat }: Command): boolean => name.startsWith(prefix) && !(topic && isRepeat);
  const shown = (topic ?? Object.values(topics).flat())
    .map(({ title, commands }) => ({ title, commands: commands.filter(isShown) }))
    .filter(({ commands }) => commands.length);
  if (!shown.length) return undefined;

  const label = ({ name, aliases }: Command): string => [...(aliases?.slice(0, 1) ?? []), name].join(', ');
  const width = Math.max(...shown.flatMap(({ commands }) => commands.map((command) => label(command).length)));
  const tables = shown.map(({ title, commands }) =>
    table(
      title,
      commands.map((command) => [label(command), command.summary]),
      width,
    ),
  );
  return [
    `Usage: programa [global flags] ${prefix}<command> [args]`,
    ...tables,
    ...(words.length ? [] : [await flagTables({ 'Global flags': globalFlags })]),
    `Run 'programa ${prefix}<command> --help' for a command's flags and an example.`,
  ].join('\n\n');
}

/** Says why the words name no command. */
export function explainUnknown(commands: readonly Command[], words: string[]): string {
  const after = (prefix: string[]): string[] => {
    const names = commands.flatMap(({ name, aliases = [] }) => [name, ...aliases]).map((name) => name.split(' '));
    const below = names.filter((name) => prefix.every((word, at) => name[at] === word));
    return [...new Set(below.flatMap((name) => name[prefix.length] ?? []))];
  };
  let depth = 0;
  while (depth < words.length && after(words.slice(0, depth + 1)).length) depth++;
  const [parent, word] = [words.slice(0, depth), words[depth]];

  if (!depth) {
    const advice = tmuxHint(word ?? '') ?? suggestion(after([]), word ?? '') ?? "See 'programa --help'.";
    return `unknown command '${word}'. ${advice}`;
  }
  if (word && !word.startsWith('-')) return `${parent.join(' ')}: unknown subcommand '${word}'`;
  return `${parent.join(' ')} requires a subcommand: ${after(parent).join(', ')}`;
}

/** yargs's "Did you mean …?", if a name is close. */
function suggestion(names: string[], word: string): string | undefined {
  let message: string | undefined;
  const parser = newYargs().recommendCommands();
  for (const name of names.filter((candidate) => !candidate.startsWith('<'))) parser.command(name, name);
  parser
    .fail((text) => {
      message = text;
    })
    .parseSync([word]);
  return message;
}
