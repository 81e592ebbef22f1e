import type { StatusLineView, StyledText } from '../../../../protocol/client-events.ts';
import { messageOf } from '../../../../protocol/errors.ts';
import { effectiveOption } from '../../../../protocol/tmux/options.ts';
import { inSession, inWindow } from '../../../../protocol/tmux/target.ts';
import type { AttachedClient } from '../../../core/clients/attached-client.ts';
import type { Place } from '../tree.ts';
import { expandFormat } from './format/expand.ts';
import { allOptionSets } from './hooks.ts';
import { type Style, styledText, withStyle } from './styles.ts';
import type { Runtime } from './tmux.ts';

const FORMATS = ['status-left', 'status-right', 'window-status-format', 'window-status-current-format'];
const MAX_WIDTH = 500;
const MAX_INTERVAL_SECONDS = 24 * 60 * 60;
/** A timer may fire a little early, and the commands of `#()` should still run again then. */
const SLACK_MS = 200;

/** The parts of the status line that a person has set. What tmux shows by default, our interface has already. */
export class StatusLines {
  private isUsed = false;
  private readonly shown = new Map<AttachedClient, { name: string; timer?: NodeJS.Timeout; dueAt: number }>();

  constructor(private readonly runtime: Runtime) {
    const { server } = runtime;
    server.core.hooks.on('settled', () => this.reconcile());
    server.events.on('configured', () => {
      this.isUsed = allOptionSets(server.snapshot()).some((values) => FORMATS.some((name) => name in values));
      this.reconcile();
    });
    server.events.on('refresh', () => server.core.clients.stateChanged());
  }

  private reconcile(): void {
    const { server, jobs } = this.runtime;
    const clients = this.isUsed ? server.core.clients.all() : [];
    for (const [client, { name, timer }] of this.shown) {
      if (clients.includes(client)) continue;
      client.describeStatus = undefined;
      clearTimeout(timer);
      jobs.forget(`${name} `);
      this.shown.delete(client);
    }
    for (const client of clients.filter((each) => !this.shown.has(each))) {
      this.shown.set(client, { name: server.describe(client).name, dueAt: 0 });
      client.describeStatus = () => this.describe(client);
    }
  }

  private drawAgainIn(client: AttachedClient, ms: number): void {
    const entry = this.shown.get(client);
    const now = Date.now();
    if (!entry || !ms || (entry.timer && entry.dueAt <= now + ms)) return;
    clearTimeout(entry.timer);
    entry.dueAt = now + ms;
    entry.timer = setTimeout(() => {
      entry.timer = undefined;
      this.runtime.server.core.clients.stateChanged();
    }, ms);
  }

  private describe(attached: AttachedClient): StatusLineView | undefined {
    const { server, jobs } = this.runtime;
    const client = server.describe(attached);
    const snapshot = server.snapshot(attached.viewOf);
    const here = inSession(snapshot.sessions.find(({ id }) => id === client.sessionId));
    if (!here) return undefined;
    const { session } = here;
    const { options } = snapshot;
    const option = (name: string, { window }: Place = here): string =>
      effectiveOption(name, options, { session: session.options, window: window.options }) ?? '';
    const own = (name: string, { window }: Place = here): string | undefined =>
      window.options[name] ?? options.window[name] ?? session.options[name] ?? options.session[name];
    if (option('status') === 'off') return undefined;
    const intervalMs = Math.min(Number(option('status-interval')), MAX_INTERVAL_SECONDS) * 1000;
    this.drawAgainIn(attached, intervalMs);

    const expand = (format: string, place: Place): string => {
      const jobAgeMs = intervalMs ? intervalMs - SLACK_MS : Number.POSITIVE_INFINITY;
      try {
        return expandFormat(format, { ...place, client, snapshot, server, jobs, jobAgeMs, isLastSeen: true }, true);
      } catch (error) {
        return messageOf(error);
      }
    };
    const styleOf = (base: Style, names: string[], place: Place): Style =>
      names.reduce((style, name) => withStyle(style, expand(option(name, place), place)), base);
    // tmux's own green is no choice of the person's.
    const colours = `${own('status-style') ?? ''},fg=${own('status-fg') ?? 'default'},bg=${own('status-bg') ?? 'default'}`;
    const base = withStyle({}, expand(colours.replace(/,[fb]g=default/g, ''), here));
    const side = (name: string): StyledText[] | undefined => {
      const format = own(name);
      const width = Math.min(Number(own(`${name}-length`)) || MAX_WIDTH, MAX_WIDTH);
      return format === undefined
        ? undefined
        : styledText(expand(format, here), styleOf(base, [`${name}-style`], here), width);
    };

    const labels: StatusLineView['labels'] = {};
    for (const window of session.workspaces) {
      const place = inWindow(session, window) as Place;
      const format =
        (window.selected && own('window-status-current-format', place)) || own('window-status-format', place);
      if (!format) continue;
      const alerts = server.alerts.get(window.id);
      const styles = [
        window.selected && own('window-status-current-style', place) ? 'current-style' : 'style',
        ...(window.previous ? ['last-style'] : []),
        ...(alerts ? [alerts.has('bell') ? 'bell-style' : 'activity-style'] : []),
      ].map((name) => `window-status-${name}`);
      labels[window.id] = styledText(expand(format, place), styleOf(base, styles, place), MAX_WIDTH);
    }
    return { left: side('status-left'), right: side('status-right'), labels };
  }
}
