import type { Terminal } from '../../../core/terminals/terminal.ts';
import { allWorkspaces, type InWorkspace } from '../../../model/state.ts';
import { tmuxOption } from '../../../model/tmux.ts';
import { allOptionSets } from './hooks.ts';
import type { Alert, TmuxServer } from './server.ts';

/** However fast a program prints or rings, its window is looked at no more often. */
const INTERVAL_MS = 100;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** `monitor-activity`, `monitor-bell` and `monitor-silence`. */
export class Alerts {
  private hearsOutput = false;
  /** By workspace id. */
  private readonly silences = new Map<string, { seconds: number; timer: NodeJS.Timeout }>();
  private selectedIds = new Set<string>();

  constructor(private readonly server: TmuxServer) {
    const { core, events } = server;
    const listen = (terminal: Terminal): void => {
      const later = (alert: Alert): (() => void) => {
        let isDue = false;
        return () => {
          if (isDue) return;
          isDue = true;
          setTimeout(() => {
            isDue = false;
            const spot = core.find.spotOf(terminal.surface.id);
            if (spot) this.raise(spot, alert);
          }, INTERVAL_MS);
        };
      };
      const noteOutput = later('activity');
      terminal.hooks.on('bell', later('bell')).on('read', () => this.hearsOutput && noteOutput());
    };
    for (const terminal of core.terminals.all()) listen(terminal);
    core.terminals.addPart(listen);
    core.hooks.on('settled', () => this.reconcile());
    events.on('configured', () => {
      const isOn = (value = '0'): boolean => value !== '0' && value !== 'off';
      const sets = allOptionSets(server.snapshot());
      this.hearsOutput = sets.some((values) => isOn(values['monitor-activity']) || isOn(values['monitor-silence']));
      this.reconcile();
    });
  }

  /** A window loses its flags when someone comes to it. */
  private reconcile(): void {
    const { core, alerts } = this.server;
    const shown = core.clients.all().map(({ workspace }) => workspace?.id);
    const selectedIds = core.state.windows.map(({ selectedId }) => selectedId);
    for (const id of [...shown, ...selectedIds.filter((id) => !this.selectedIds.has(id))]) alerts.delete(id);
    this.selectedIds = new Set(selectedIds);
    if (!this.hearsOutput && this.silences.size + alerts.size === 0) return;
    const places = allWorkspaces(core.state);
    const secondsById = new Map(
      places.map((at) => [at.workspace.id, Number(tmuxOption(core.state, 'monitor-silence', at))]),
    );
    for (const id of alerts.keys()) if (!secondsById.has(id)) alerts.delete(id);
    for (const [id, { seconds, timer }] of this.silences) {
      if (secondsById.get(id) === seconds) continue;
      clearTimeout(timer);
      this.silences.delete(id);
    }
    for (const [id, seconds] of secondsById) {
      if (!seconds || this.silences.has(id)) continue;
      const raise = (): void => this.raise(core.find.workspace({ workspace_id: id }), 'silence');
      this.silences.set(id, {
        seconds,
        timer: setTimeout(() => core.isStopping || raise(), Math.min(seconds * 1000, MAX_TIMER_MS)),
      });
    }
  }

  private raise(at: InWorkspace, alert: Alert): void {
    const { server } = this;
    const { core, alerts } = server;
    const { window, workspace } = at;
    const option = (name: string): string => tmuxOption(core.state, name, at);
    if (alert === 'activity') this.silences.get(workspace.id)?.timer.refresh();
    const flags = alerts.get(workspace.id) ?? new Set();
    if (option(`monitor-${alert}`) === 'off' || (alert !== 'bell' && flags.has(alert))) return;
    const isCurrent = window.selectedId === workspace.id;
    const people = core.clients.of(window);
    if (!people.some((client) => client.workspace === workspace)) {
      alerts.set(workspace.id, flags.add(alert));
      // A bell has a notification of its own.
      workspace.unread ||= alert !== 'bell' && !isCurrent;
      core.publish();
    }
    if (!['any', isCurrent ? 'current' : 'other'].includes(option(`${alert}-action`))) return;
    const session = server.snapshot().sessions.find(({ id }) => id === window.id);
    server.events.emit('notice', {
      name: `alert-${alert}`,
      session,
      window: session?.workspaces.find(({ id }) => id === workspace.id),
    });
    if (option(`visual-${alert}`) === 'off') return;
    const text = `${alert.replace(/^./, (first) => first.toUpperCase())} in ${isCurrent ? 'current window' : `window ${workspace.number}`}`;
    for (const client of people) server.tell(text, false, client);
  }
}
