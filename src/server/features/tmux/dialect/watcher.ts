import { numberOf } from '../../../../protocol/tmux/snapshot.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { staysOpen } from '../../../model/tmux.ts';
import { backgroundCaller } from './caller.ts';
import { changesBetween, type Summary, summarize } from './changes.ts';
import { allOptionSets, HOOKS, withoutIndex } from './hooks.ts';
import type { Notice } from './server.ts';
import { type Mark, markOf, type Runtime, Tmux } from './tmux.ts';

/** Titles can change many times a second. */
const TITLES_INTERVAL_MS = 100;
/** Behind a hook that never ends, later ones are dropped. */
const MAX_WAITING_HOOKS = 1000;

/** Finds out what has happened, while a hook or a control client wants to know, and runs the hooks one after another. */
export class Watcher {
  private summary: Summary | undefined;
  private revision = -1;
  private isCheckDue = false;
  private timer: NodeJS.Timeout | undefined;
  private queue: Promise<void> = Promise.resolve();
  private waiting = 0;

  constructor(private readonly runtime: Runtime) {
    const { core, events } = runtime.server;
    events.on('configured', () => this.followOptions());
    events.on('step', (isHook) => this.check(isHook));
    events.on('notice', (notice) => this.queueHook(notice));
    core.hooks.on('settled', () => this.checkSoon()).on('published', () => this.checkLater());
    const listen = (terminal: Terminal): void => this.listenTo(terminal);
    for (const terminal of core.terminals.all()) listen(terminal);
    core.terminals.addPart(listen);
  }

  private followOptions(): void {
    const { server, hooks } = this.runtime;
    hooks.clear();
    for (const values of allOptionSets(server.snapshot()))
      for (const name of Object.keys(values).map(withoutIndex)) if (HOOKS.has(name)) hooks.add(name);
    if (hooks.size + server.controls.size === 0) this.summary = undefined;
    else this.summary ??= summarize(server);
  }

  private listenTo({ hooks, surface }: Terminal): void {
    const { core, events } = this.runtime.server;
    hooks.on('clipboard', () => events.emit('notice', { name: 'pane-set-clipboard', surface }));
    hooks.on('exit', () => {
      const spot = core.find.spotOf(surface.id);
      if (spot) events.emit('notice', { name: staysOpen(core.state, spot) ? 'pane-died' : 'pane-exited', surface });
    });
  }

  private checkSoon(): void {
    if (!this.summary || this.isCheckDue) return;
    this.isCheckDue = true;
    setImmediate(() => {
      this.isCheckDue = false;
      this.check(false);
    });
  }

  private checkLater(): void {
    if (!this.summary) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.runtime.server.outdate();
      this.check(false);
    }, TITLES_INTERVAL_MS);
  }

  private check(isFromHook: boolean): void {
    const { server } = this.runtime;
    const before = this.summary;
    if (!before || this.revision === server.revision) return;
    this.revision = server.revision;
    this.summary = summarize(server);
    for (const notice of changesBetween(before, this.summary)) server.events.emit('notice', { ...notice, isFromHook });
  }

  private queueHook(notice: Notice): void {
    if (notice.isFromHook || !this.runtime.hooks.has(notice.name) || this.waiting >= MAX_WAITING_HOOKS) return;
    this.waiting++;
    this.queue = this.queue.then(async () => {
      const tmux = new Tmux(this.runtime, backgroundCaller(this.runtime.server));
      // The commands that have led to it finish first.
      await tmux.wait(Promise.resolve());
      if (!tmux.server.core.isStopping) await tmux.runHook(notice.name, placeOf(notice, tmux), variablesOf(notice));
      this.waiting--;
    });
  }
}

/** The most exact of its things that is still there. */
function placeOf({ surface, window, session, client }: Notice, tmux: Tmux): Mark | undefined {
  const sessionId = session?.id ?? tmux.server.clients.find(({ name }) => name === client)?.sessionId;
  tmux.current = { sessionId };
  return markOf(
    [surface?.id, window?.id, sessionId].map((id) => id && tmux.findIfAny(id, 'pane')).find(Boolean) || undefined,
  );
}

function variablesOf({ session, window, surface, client }: Notice): Record<string, string> {
  return {
    ...(client && { hook_client: client }),
    ...(session && { hook_session: `$${numberOf(session)}`, hook_session_name: session.name }),
    ...(window && { hook_window: `@${numberOf(window)}`, hook_window_name: window.title }),
    ...(surface && { hook_pane: `%${numberOf(surface)}` }),
  };
}
