import type { ChildProcess } from 'node:child_process';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isUsable } from '../../../../base/files/executables.ts';
import { expandHome } from '../../../../base/paths.ts';
import type { AttachRequest } from '../../../../protocol/attach-request.ts';
import { messageOf } from '../../../../protocol/errors.ts';
import type { MethodName, ParamsOf, ResultOf } from '../../../../protocol/methods/index.ts';
import { effectiveOption } from '../../../../protocol/tmux/options.ts';
import { findIn, type Here, type TargetKind } from '../../../../protocol/tmux/target.ts';
import type { AttachedClient } from '../../../core/clients/attached-client.ts';
import type { Origin } from '../../../core/socket/connection.ts';
import { sharedView, type ViewOf } from '../../../model/state.ts';
import type { Place, TmuxSession, TmuxSnapshot } from '../tree.ts';
import type { Args, Syntax } from './args.ts';
import { backgroundCaller, type Caller } from './caller.ts';
import { expandFormat, isTrue } from './format/expand.ts';
import type { Subject } from './format/variables.ts';
import { hookCommands } from './hooks.ts';
import type { Jobs } from './jobs.ts';
import { argumentsText, type Parse, parseChain, type Step } from './parse.ts';
import { readScript } from './script.ts';
import type { TmuxClient, TmuxServer } from './server.ts';

/** It prints through `tmux`, and fails by throwing. */
export type TmuxCommand = Syntax & {
  /** Default: `after-` and its name. */
  hook?: string;
} & (
    | { target?: undefined; run(args: Args, tmux: Tmux): unknown }
    /** `-t` is looked up as a target of this kind before it runs. */
    | { target: TargetKind; run(args: Args, tmux: Tmux, target: Place): unknown }
  );

export interface Runtime {
  server: TmuxServer;
  jobs: Jobs;
  /** The names of those that are set anywhere. */
  hooks: Set<string>;
  commandNamed(word: string): TmuxCommand;
}

/** A pane, and which of the sessions that share it is meant. */
export interface Mark {
  sessionId?: string;
  surfaceId?: string;
}

export const markOf = (place: Place | undefined): Mark | undefined =>
  place && { sessionId: place.session.id, surfaceId: place.surface.id };

/** Scripts that run scripts: past this depth, one is taken to run itself. */
const MAX_DEPTH = 50;
/** After this many commands in one go, terminals get a turn. */
const MAX_STEPS_IN_TURN = 2000;

/** It ends the whole run, where any other failure ends only a line. */
class Fatal extends Error {}

/**
 * One caller's queue of commands, and what each of them has to work with. Commands await only what is done already, so
 * nothing comes between two of them, except where one goes through `wait`.
 */
export class Tmux {
  readonly server: TmuxServer;
  exitCode = 0;
  /** What an earlier command made or selected. Later ones act on it by default. */
  current: Mark | undefined;
  /** What the running command's `after-` hook acts on, if not its target. Null runs no hook. */
  subject: Mark | null | undefined;
  /** Variables like `hook` and `current_file`. */
  extra: Record<string, string> = {};
  isHook = false;
  /** It runs what was started with `-b`. */
  private isFork = false;
  /** For the caller, once all has run. */
  attach: AttachRequest | undefined;
  passesMouse = false;

  private depth = 0;
  private steps = 0;
  /** Most commands of a run have no target, and so the same one. */
  private lastFound: { snapshot: TmuxSnapshot; current: Mark | undefined; place: Place } | undefined;

  constructor(
    readonly runtime: Runtime,
    readonly caller: Caller,
  ) {
    this.server = runtime.server;
  }

  private get viewOf(): ViewOf {
    return this.caller.client?.viewOf ?? sharedView;
  }

  get snapshot(): TmuxSnapshot {
    return this.server.snapshot(this.viewOf);
  }

  /** The pane that the commands come from, or what they last selected from there. */
  get callerId(): string | undefined {
    const { surfaceId } = this.caller;
    return surfaceId && this.server.host.currentOf(surfaceId, this.viewOf);
  }

  async call<Name extends MethodName>(name: Name, params: ParamsOf<Name>, origin?: Origin): Promise<ResultOf<Name>> {
    const { client, signal } = this.caller;
    const result = await this.server.core.call({ connection: client?.connection, signal, ...origin }, name, params);
    this.server.outdate();
    return result;
  }

  /** For what takes time. Others run meanwhile, and whoever ends the wait finishes their own commands first. */
  async wait<Result>(work: Promise<Result>): Promise<Result> {
    this.caller.endBlock?.(false);
    try {
      return await work;
    } finally {
      await nextTurn();
      this.server.catchUp();
    }
  }

  /** With `-b`, nobody waits for the work, and it outlives the caller. */
  async unlessInBackground(args: Args, work: (tmux: Tmux) => Promise<unknown>): Promise<void> {
    if (!args.has('b')) return void (await work(this));
    const fork = new Tmux(this.runtime, backgroundCaller(this.server, this.caller));
    Object.assign(fork, { current: this.current, extra: this.extra, isHook: this.isHook, isFork: true });
    // One that starts itself again must let the server run in between.
    if (this.isFork) await nextTurn();
    work(fork).catch((error: unknown) => fork.fail(error));
  }

  print(text: string): void {
    this.caller.print(text);
  }

  /** What `$NAME` stands for in a script. */
  readonly variable = (name: string): string | undefined =>
    this.snapshot.environment.find((each) => each.name === name)?.value ?? undefined;

  printLine(line: string): void {
    this.caller.print(`${line}\n`);
  }

  /** A relative path is the caller's. */
  path(written: string): string {
    return resolve(this.caller.cwd, expandHome(written));
  }

  /** A shell command. It belongs to the server, so it outlives the caller and the caller's pane. */
  spawn(command: string, place: Place | undefined, stdio: ('ignore' | 'pipe')[], cwd = this.caller.cwd): ChildProcess {
    const env = this.server.environmentFor(place?.session, { path: this.caller.path, surfaceId: this.callerId });
    return this.server.host.spawn(command, { cwd: isUsable(cwd, 'isDirectory') ? cwd : homedir(), env }, stdio);
  }

  /** For a command that is not ours to spawn. Without them, its `tmux` would act on the person's other server. */
  shimVariables({ session }: Place): Record<string, string> {
    const { PATH = '', TMUX = '' } = this.server.environmentFor(session, { path: this.caller.path });
    return { PATH, TMUX };
  }

  find(written: string | undefined, kind: TargetKind): Place {
    const { current, caller, snapshot, lastFound } = this;
    if (!written && lastFound?.snapshot === snapshot && lastFound.current === current) return lastFound.place;
    const { sessions } = snapshot;
    const ownId = caller.client ? this.server.describe(caller.client).sessionId : caller.control?.sessionId;
    const window_id = ownId ?? caller.windowId;
    const rank = ({ id, key }: TmuxSession): number => (id === (current?.sessionId ?? ownId) ? 2 : Number(key));
    const ranked = sessions.some(({ group }) => group) ? sessions.toSorted((a, b) => rank(b) - rank(a)) : sessions;
    const here: Here[] = [window_id ? { window_id } : { surface_id: this.callerId }];
    if (current) here.unshift({ surface_id: current.surfaceId, window_id: current.sessionId });
    const place = findIn(ranked, this.namedPane(written), kind, here);
    if (!written) this.lastFound = { snapshot, current, place };
    return place;
  }

  private namedPane(target: string | undefined): string | undefined {
    const isMouse = target === '=' || target === '{mouse}';
    if (!isMouse && target !== '~' && target !== '{marked}') return target;
    const id = isMouse ? this.caller.mouse?.surface_id : this.server.markedId;
    if (!id) throw new Error(`no ${isMouse ? 'mouse' : 'marked'} target`);
    return id;
  }

  /** For the few commands that go on without their target. */
  findIfAny(target: string | undefined, kind: TargetKind): Place | undefined {
    try {
      return this.find(target, kind);
    } catch {
      return undefined;
    }
  }

  /** The caller's own, else the one last used in that session, else in any. */
  clientNear(session?: TmuxSession): TmuxClient | undefined {
    const { client, control } = this.caller;
    const { clients } = this.server;
    const usable = clients.filter(({ readOnly }) => !readOnly);
    return (
      clients.find((each) => (client ? each.attached === client : control && each.control === control)) ??
      usable.find(({ name }) => name === this.extra.hook_client) ??
      usable.find(({ sessionId, attached }) => attached && sessionId === session?.id) ??
      usable[0] ??
      clients[0]
    );
  }

  findClient(name: string | undefined, session?: TmuxSession): TmuxClient {
    const client =
      name === undefined ? this.clientNear(session) : this.server.clients.find((each) => each.name === name);
    if (!client) throw new Error(name === undefined ? 'no current client' : `can't find client: ${name}`);
    return client;
  }

  /** A client with someone at it, who can be asked. */
  findPerson(name: string | undefined, place = this.findIfAny(undefined, 'pane')): AttachedClient {
    const { attached, readOnly } = this.findClient(name, place?.session);
    if (!attached || readOnly) throw new Error('no current client');
    return attached;
  }

  /** The one way in which a command moves focus. Later commands act on that pane. */
  async select(session: TmuxSession, surface_id: string, level: 'pane' | 'window'): Promise<void> {
    const params = { surface_id, with_workspace: level === 'window', caller: this.caller.surfaceId };
    await this.call('tmux.select', params, { viewOf: session.viewOf });
    this.current = { sessionId: session.id, surfaceId: surface_id };
  }

  expand(format: string, subject: Subject = {}, { withTime = false } = {}): string {
    if (!format.includes('#') && !(withTime && format.includes('%'))) return format;
    const { server, jobs } = this.runtime;
    const { client, control, mouse } = this.caller;
    const isClient = client !== undefined || control !== undefined;
    // Each field by name, since objects of one shape are several times faster to make and to read.
    const scope = {
      session: subject.session,
      window: subject.window,
      pane: subject.pane,
      surface: subject.surface,
      client: subject.client ?? (client ? server.describe(client) : control && server.describeControl(control)),
      extra: this.extra,
      listed: subject.listed,
      snapshot: this.snapshot,
      // A command line has gone before the output could come.
      jobs: isClient || this.isHook ? jobs : undefined,
      server,
      mouse,
    };
    return expandFormat(format, scope, withTime);
  }

  /** The value in force there. */
  option(name: string, { session, window, surface }: Partial<Place> = {}): string {
    const own = { session: session?.options, window: window?.options, pane: surface?.options };
    return effectiveOption(name, this.snapshot.options, own) ?? '';
  }

  /** Prints a line for each subject that passes the filter `-f`, in the format `-F`. */
  list(args: Args, subjects: Subject[], defaultFormat: string): void {
    const filter = args.get('f');
    let text = '';
    for (const [index, each] of subjects.entries()) {
      const { session, window, pane, surface, client } = each;
      const subject = {
        session,
        window,
        pane,
        surface,
        client,
        listed: Object.assign({ line: String(index) }, each.listed),
      };
      if (filter !== undefined && !isTrue(this.expand(filter, subject))) continue;
      text += `${this.expand(args.get('F') ?? defaultFormat, subject)}\n`;
    }
    this.print(text);
  }

  readonly parse: Parse<TmuxCommand> = (chain) =>
    parseChain(chain, this.runtime.commandNamed, this.snapshot.options.server);

  /** The commands of each line of a text in the syntax of `.tmux.conf`. */
  parseScript(text: string, file?: string): Step<TmuxCommand>[][] {
    const holds = (format: string): boolean => isTrue(this.expand(format, this.findIfAny(undefined, 'pane')));
    return readScript(text, { file, variable: this.variable, holds }).map(({ line, chain }) => {
      try {
        return this.parse(chain);
      } catch (error) {
        throw file ? new Error(`${file}:${line}: ${messageOf(error)}`) : error;
      }
    });
  }

  /** If any of the text cannot be parsed, none of it runs. A failure ends only its line. */
  async runScript(text: string, file?: string): Promise<void> {
    if (this.depth >= MAX_DEPTH) throw new Fatal('too many nested files');
    const { extra } = this;
    if (file) this.extra = { ...extra, current_file: file };
    this.depth++;
    try {
      for (const steps of this.parseScript(text, file)) await this.run(steps);
    } finally {
      this.depth--;
      this.extra = extra;
    }
  }

  /** The first failure is reported, and stops the rest. */
  async run(steps: Step<TmuxCommand>[]): Promise<void> {
    const { caller, server, runtime } = this;
    for (const step of steps) {
      if (caller.signal?.aborted) return;
      if (++this.steps % MAX_STEPS_IN_TURN === 0) await this.wait(Promise.resolve());
      const { command, args } = step;
      let place: Place | undefined;
      let hook = command.hook ?? `after-${command.name}`;
      let hasFailed = false;
      caller.beginBlock?.(this.isHook);
      this.subject = undefined;
      try {
        if (process.platform !== 'linux' && argumentsText(step).includes('pane_current_'))
          await server.host.fetchForegrounds();
        place = command.target && this.find(args.get('t'), command.target);
        await command.run(args, this, place as Place);
      } catch (error) {
        if (error instanceof Fatal && this.depth > 0) throw error;
        this.fail(error);
        [hasFailed, hook, this.subject] = [true, 'command-error', undefined];
      }
      caller.endBlock?.(hasFailed);
      server.events.emit('step', this.isHook);
      if (!this.isHook && runtime.hooks.has(hook) && this.subject !== null) {
        const mark = this.subject ?? markOf(place ?? this.findIfAny(hasFailed ? undefined : args.get('t'), 'pane'));
        await this.runHook(hook, mark, variablesOf(step));
      }
      if (hasFailed) return;
    }
  }

  /** Its commands fire no hooks themselves. */
  async runHook(name: string, mark: Mark | undefined, variables: Record<string, string> = {}): Promise<void> {
    const { current, extra, isHook } = this;
    Object.assign(this, { current: mark, extra: { ...variables, hook: name }, isHook: true });
    try {
      for (const text of hookCommands(name, this.snapshot, this.findIfAny(undefined, 'pane')))
        await this.runScript(text);
    } catch (error) {
      if (error instanceof Fatal && this.depth > 0) throw error;
      this.fail(error);
    } finally {
      Object.assign(this, { current, extra, isHook });
    }
  }

  fail(error: unknown): void {
    this.caller.printError(messageOf(error));
    this.exitCode = 1;
  }
}

/** What a command's hook is told about it. */
function variablesOf(step: Step): Record<string, string> {
  const { flags, operands } = step.args;
  return Object.fromEntries([
    ['hook_arguments', argumentsText(step)],
    ...operands.map((word, index) => [`hook_argument_${index}`, word]),
    ...[...flags].map(([letter, values]) => [`hook_flag_${letter}`, values.at(-1) || '1']),
  ]);
}
