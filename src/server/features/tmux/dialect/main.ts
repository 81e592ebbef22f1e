import { isUsable } from '../../../../base/files/executables.ts';
import { messageOf } from '../../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../../protocol/methods/index.ts';
import type { CallerEvent } from '../../../../protocol/tmux/files.ts';
import { splitChain } from '../../../../protocol/tmux/words.ts';
import type { AttachedClient } from '../../../core/clients/attached-client.ts';
import type { Connection } from '../../../core/socket/connection.ts';
import type { Context } from '../../../core/socket/context.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { focusedSurface } from '../../../model/state.ts';
import { Alerts } from './alerts.ts';
import { backgroundCaller, type Caller } from './caller.ts';
import { commandNamed } from './commands/index.ts';
import { forgetLastConfig, forgetLastEnvironment, runConfig } from './config.ts';
import { ControlClient } from './control.ts';
import { endUnattachedViews } from './groups.ts';
import { Jobs } from './jobs.ts';
import { RealTmuxClient } from './real-tmux.ts';
import { type Host, TmuxServer } from './server.ts';
import { StatusLines } from './status.ts';
import { type Runtime, Tmux } from './tmux.ts';
import { Watcher } from './watcher.ts';

/** How the server has come by its first windows. */
export type Beginning = 'new' | 'restored' | 'taken over';

const MAX_CLIENT_OUTPUT = 1024 * 1024;

type Invocation = ParsedParamsOf<'tmux.control'>;

const originOf = ({ cwd, path, caller, window_id }: Invocation) => ({
  cwd,
  path,
  surfaceId: caller,
  windowId: window_id,
});

/** The ways in which commands arrive. */
export class Dialect {
  private readonly runtime: Runtime;
  private readonly server: TmuxServer;
  private readonly controls: Set<ControlClient>;
  private readonly answers = new WeakMap<Connection, (text: string, error?: string) => void>();
  private hasRunConfig = false;

  constructor(host: Host) {
    const server = new TmuxServer(host);
    const { core, events } = server;
    this.server = server;
    this.controls = server.controls as Set<ControlClient>;
    this.runtime = { server, jobs: new Jobs(server), hooks: new Set(), commandNamed };
    new Watcher(this.runtime);
    new Alerts(server);
    new StatusLines(this.runtime);
    endUnattachedViews(server);
    events.on('notice', (notice) => {
      for (const control of this.controls) control.hear(notice);
    });
    const listen = (terminal: Terminal): unknown =>
      terminal.hooks.on('read', (bytes) => {
        for (const control of this.controls) control.hearOutput(terminal, bytes);
      });
    for (const terminal of core.terminals.all()) listen(terminal);
    core.terminals.addPart(listen);
    core.hooks.on('loaded', () => setImmediate(() => events.emit('configured')));
    core.hooks.on('stopping', () => {
      for (const control of this.controls) control.exit();
    });
  }

  /** The server has its first windows. */
  begin(beginning: Beginning): void {
    const isDue = beginning === 'restored' || (beginning === 'new' && !this.hasRunConfig);
    this.hasRunConfig = true;
    if (beginning === 'restored') forgetLastConfig(this.runtime);
    this.server.events.emit('configured');
    if (!isDue) return;
    setImmediate(() => {
      if (beginning === 'restored') forgetLastEnvironment(this.runtime);
      void runConfig(this.runtime, {});
    });
  }

  private async runWords(tmux: Tmux, { argv, files }: Pick<Invocation, 'argv' | 'files'>): Promise<void> {
    const { server } = this;
    server.core.pendingRestore.finish();
    // As in tmux, only the caller who has started the server waits for its configuration.
    if (!this.hasRunConfig && server.core.state.windows.length === 0) {
      this.hasRunConfig = true;
      await runConfig(this.runtime, { files, cwd: tmux.caller.cwd });
    }
    server.catchUp();
    try {
      await tmux.run(tmux.parse(splitChain(argv)));
    } catch (error) {
      tmux.caller.beginBlock?.(false);
      tmux.fail(error);
      tmux.caller.endBlock?.(true);
    }
  }

  async runCommandLine(
    { connection, signal }: Context,
    params: ParsedParamsOf<'tmux.run'>,
  ): Promise<ResultOf<'tmux.run'>> {
    const send = (event: CallerEvent): void => connection.send(event);
    const ask = (event: CallerEvent): Promise<string> =>
      new Promise((resolve, reject) => {
        this.answers.set(connection, (text, error) => (error === undefined ? resolve(text) : reject(new Error(error))));
        signal.addEventListener('abort', () => reject(signal.reason));
        send(event);
      });
    const tmux = new Tmux(this.runtime, {
      ...originOf(params),
      terminal: params.terminal,
      isTyped: params.terminal !== undefined,
      isNested: params.is_nested,
      signal,
      print: (text) => text && send({ event: 'tmux.print', text, isError: false }),
      printError: (text) => send({ event: 'tmux.print', text, isError: true }),
      read: (path, isScript) => ask({ event: 'tmux.read', path, isScript }),
      write: (path, text, append) => ask({ event: 'tmux.write', path, text, append }),
    });
    await this.runWords(tmux, params);
    return { exit_code: tmux.exitCode, attach: tmux.attach, has_stopped: this.server.core.phase === 'stopping' };
  }

  answer(connection: Connection, text: string, error: string | undefined): void {
    const finish = this.answers.get(connection);
    try {
      finish?.(connection.heldText.finish(text), error);
    } catch (fault) {
      finish?.('', messageOf(fault));
    }
  }

  startControl(connection: Connection, params: Invocation): void {
    const control = new ControlClient(this.runtime, connection, originOf(params));
    void control.start(this.runWords(control.tmux, params));
  }

  serveRealTmux(connection: Connection): void {
    new RealTmuxClient(connection, async (argv, caller) => {
      const tmux = new Tmux(this.runtime, caller);
      await this.runWords(tmux, { argv });
      return tmux.exitCode;
    });
  }

  /** For a key, the mouse or the palette. */
  async runForClient(
    client: AttachedClient,
    { command, is_typed, mouse }: ParsedParamsOf<'client.run_tmux'>,
    signal: AbortSignal,
  ): Promise<ResultOf<'client.run_tmux'>> {
    const { server } = this;
    const { core } = server;
    if (core.clients.activate(client)) core.settle();
    server.catchUp();
    const surface = (mouse && core.find.spotOf(mouse.surface_id)?.surface) ?? focusedSurface(client.workspace);
    const directory = core.terminals.directoryOf(surface);
    const output = { stdout: '', stderr: '' };
    const gather = (stream: keyof typeof output, text: string): void => {
      if (output[stream].length < MAX_CLIENT_OUTPUT) output[stream] += text;
    };
    const caller: Caller = {
      ...backgroundCaller(server, { cwd: isUsable(directory, 'isDirectory') ? directory : undefined, client, mouse }),
      surfaceId: surface.id,
      isTyped: is_typed,
      signal,
      print: (text) => gather('stdout', text),
      printError: (line) => gather('stderr', `${line}\n`),
    };
    const tmux = new Tmux(this.runtime, caller);
    tmux.current = { sessionId: server.describe(client).sessionId, surfaceId: surface.id };
    await tmux.runScript(command).catch((error: unknown) => tmux.fail(error));
    return { failed: tmux.exitCode !== 0, ...output, passes_mouse: tmux.passesMouse };
  }

  noteKeyTable(client: AttachedClient, name: string): void {
    this.server.keyTables.set(client, name);
    if (client.describeStatus) client.sendState();
  }
}

export const startDialect = (host: Host): Dialect => new Dialect(host);
