import type { Context } from './context.ts';
import { type Dialect, UsageError } from './errors.ts';
import { flagLabel, type Params, type ValuesOf } from './params.ts';

export interface Command<Table extends Params = Params> {
  /** A subcommand's name has spaces, like `layout save`. */
  name: string;
  aliases?: string[];
  /** One line, for lists of commands. */
  summary: string;
  /** More, for the command's own help. */
  details?: string;
  /** What follows `programa`. */
  example: string;
  /** Whose rules it follows for flags and errors. Default: ours. */
  dialect?: Dialect;
  /** Its words are another program's to parse, `--help` included: all are operands. */
  forwardsFlags?: boolean;
  /** With `--host` it runs on this machine, where it can outlast a dropped connection. It must use no path. */
  staysLocal?: boolean;
  /** It takes over standard input or output, so `batch` refuses it. */
  runsAlone?: boolean;
  /** It does what another command does, so only `help --all` and the reference list it. */
  isRepeat?: boolean;
  /** Flags by name, and operands in order. */
  params: Table;
  /** Prints through `context.out`. It succeeds unless it throws or sets `context.exitCode`. */
  run(args: ValuesOf<Table>, context: Context): Promise<void>;
}

/** Commands that help lists under one heading. */
export interface Family {
  title: string;
  commands: Command[];
}

type Optional = 'example' | 'params';

/** By default it takes no params, and its example is its name. */
export function defineCommand<Table extends Params = Record<never, never>>(
  command: Omit<Command<Table>, Optional> & Partial<Pick<Command<Table>, Optional>>,
): Command {
  return { example: command.name, params: {}, ...command };
}

/** The name of the one flag of these that was given. */
export function exactlyOne<Name extends string>(command: string, flags: Record<Name, unknown>): Name {
  const names = Object.keys(flags) as Name[];
  const [given, another] = names.filter((name) => flags[name] !== undefined);
  if (!given || another) throw new UsageError(`${command} requires exactly one of ${names.map(flagLabel).join(', ')}`);
  return given;
}
