import type { SocketClient } from '../../client/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import { effectiveOption } from '../../protocol/tmux/options.ts';
import type { TmuxClient, TmuxSnapshot } from '../../protocol/tmux/snapshot.ts';
import type { Context, Target } from '../context.ts';
import { print, printError } from '../stdio.ts';
import { type Args, parseArgs, type Syntax } from './args.ts';
import { expandFormat, isTrue } from './format/expand.ts';
import type { Subject } from './format/variables.ts';
import { readScript, type ScriptOptions } from './script.ts';
import { findIn, type Place, type TargetKind } from './target.ts';

/** It prints through `tmux`, and fails by throwing. With `startsServer`, it starts one if none is running. */
export type TmuxCommand = Syntax & { startsServer?: boolean } & (
    | { target?: undefined; run(args: Args, tmux: Tmux): Promise<unknown> }
    /** `-t` is looked up as a target of this kind before it runs. */
    | { target: TargetKind; run(args: Args, tmux: Tmux, target: Place): Promise<unknown> }
  );

interface Step {
  command: TmuxCommand;
  args: Args;
}

/** Scripts that run scripts: past this depth, one is taken to run itself. */
const MAX_DEPTH = 50;

/** One run of tmux commands, and what each of them has to work with. */
export class Tmux {
  exitCode = 0;
  print: (text: string) => void = print;
  printError: (line: string) => void = printError;
  /** What an earlier command made or selected. Later ones act on it by default. */
  current: Target | undefined;
  /** The commands come from a key or the palette of an attached client, so there is no terminal to attach. */
  isFromClient = false;

  private taken: Promise<TmuxSnapshot> | undefined;
  private wantsLive = false;
  private depth = 0;

  /** `caller` is the surface that the commands come from. */
  constructor(
    readonly context: Context,
    readonly caller: string | undefined,
    readonly commandNamed: (word: string) => TmuxCommand,
  ) {}

  readonly call: SocketClient['call'] = (method, params, options) => {
    this.taken = undefined;
    return this.context.call(method, params, options);
  };

  printLine(line: string): void {
    this.print(`${line}\n`);
  }

  /** The server's state since our last call. */
  snapshot(): Promise<TmuxSnapshot> {
    const params = { caller: this.caller, live: this.wantsLive };
    this.taken ??= this.context.call('tmux.snapshot', params).then(({ snapshot }) => snapshot);
    return this.taken;
  }

  async find(target: string | undefined, kind: TargetKind): Promise<Place> {
    const { sessions, callerId } = await this.snapshot();
    const window_id = this.context.globals.window;
    const here = [this.current ?? {}, window_id ? { window_id } : { surface_id: callerId }];
    return findIn(this.context, sessions, target, kind, here);
  }

  /** With no name, the one that was used last. */
  async findClient(name: string | undefined): Promise<TmuxClient> {
    const { clients } = await this.snapshot();
    const client = clients.find((candidate) => name === undefined || candidate.name === name);
    if (!client) throw new Error(name === undefined ? 'no current client' : `can't find client: ${name}`);
    return client;
  }

  /** The one way in which a command moves focus. Later commands act on that pane. */
  async select(surface_id: string, level: 'pane' | 'window'): Promise<void> {
    await this.call('tmux.select', { surface_id, with_workspace: level === 'window', caller: this.caller });
    this.current = { surface_id };
  }

  /** For the few commands that go on without their target. */
  async findIfAny(target: string | undefined, kind: TargetKind): Promise<Place | undefined> {
    await this.snapshot();
    return this.find(target, kind).catch(() => undefined);
  }

  async expand(format: string, subject: Subject = {}, { withTime = false } = {}): Promise<string> {
    const scope = { ...subject, snapshot: await this.snapshot(), socketPath: this.context.socket.path };
    return expandFormat(format, scope, withTime);
  }

  /** The value in force there. */
  async option(name: string, { session, window, surface }: Partial<Place> = {}): Promise<string> {
    const own = { session: session?.options, window: window?.options, pane: surface?.options };
    return effectiveOption(name, (await this.snapshot()).options, own) ?? '';
  }

  /** Prints a line for each subject that passes the filter `-f`, in the format `-F`. */
  async list(args: Args, subjects: Subject[], defaultFormat: string): Promise<void> {
    const filter = args.get('f');
    let text = '';
    for (const [index, listed] of subjects.entries()) {
      const subject = { ...listed, extra: { line: String(index), ...listed.extra } };
      if (filter !== undefined && !isTrue(await this.expand(filter, subject))) continue;
      text += `${await this.expand(args.get('F') ?? defaultFormat, subject)}\n`;
    }
    this.print(text);
  }

  /** Checks the names and flags of all the commands. */
  parse(chain: string[][]): Step[] {
    return chain.map(([name = '', ...words]) => {
      const command = this.commandNamed(name);
      return { command, args: parseArgs(command, words) };
    });
  }

  /** The first failure is thrown, and stops the rest. */
  async run(steps: Step[]): Promise<void> {
    for (const { command, args } of steps) {
      this.taken = undefined;
      this.wantsLive = [...args.operands, ...['F', 'f', 'c', 'd'].flatMap((flag) => args.all(flag))].some((word) =>
        word.includes('pane_current_'),
      );
      if (command.target) await command.run(args, this, await this.find(args.get('t'), command.target));
      else await command.run(args, this);
    }
  }

  /** Runs text in the syntax of `.tmux.conf`. If any of it cannot be parsed, none runs. A failure ends only its line. */
  async runScript(text: string, { file, parseOnly }: { file?: string; parseOnly?: boolean } = {}): Promise<void> {
    if (this.depth >= MAX_DEPTH) throw new Error('too many nested files');
    const { environment } = await this.snapshot();
    const place = await this.findIfAny(undefined, 'pane');
    const options: ScriptOptions = {
      file,
      variable: (name) => environment.find((variable) => variable.name === name)?.value ?? undefined,
      holds: async (format) => isTrue(await this.expand(format, place)),
    };
    const lines = (await readScript(text, options)).map(({ line, chain }) => {
      try {
        return this.parse(chain);
      } catch (error) {
        throw file ? new Error(`${file}:${line}: ${messageOf(error)}`) : error;
      }
    });
    this.depth++;
    for (const steps of parseOnly ? [] : lines) await this.run(steps).catch((error: unknown) => this.fail(error));
    this.depth--;
  }

  fail(error: unknown): void {
    this.printError(messageOf(error));
    this.exitCode = 1;
  }
}
