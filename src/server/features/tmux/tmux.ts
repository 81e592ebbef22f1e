import { isNarrow } from '../../../protocol/client-events.ts';
import type { LayoutName } from '../../../protocol/layout-names.ts';
import type { Settings } from '../../../protocol/settings.ts';
import type { OptionValues } from '../../../protocol/tmux/options.ts';
import type { AttachedClient } from '../../core/clients/attached-client.ts';
import type { Core } from '../../core/core.ts';
import type { Layout } from '../../model/layout.ts';
import { focusedSurface, type Spot, selectedWorkspace, type ViewOf, type Window } from '../../model/state.ts';
import { tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import { Channels } from './channels.ts';
import { namedLayout } from './layout.ts';
import { renumber } from './numbering.ts';
import { Pipes } from './pipes.ts';

/** The options whose defaults are settings of ours. */
function optionsFrom(settings: Settings): OptionValues {
  const modeKeys = settings['terminal.modeKeys'];
  return {
    'base-index': String(settings['app.firstWorkspaceNumber']),
    'default-shell': settings['terminal.shell'] || process.env.SHELL || '/bin/sh',
    'history-limit': String(settings['terminal.scrollbackLines']),
    ...(modeKeys !== 'auto' && { 'mode-keys': modeKeys }),
    mouse: settings['app.mouse'] ? 'on' : 'off',
    prefix: settings['shortcuts.prefix'],
  };
}

/** What the tmux dialect keeps in the server, besides the model. */
export class TmuxSupport {
  readonly channels = new Channels();
  readonly pipes: Pipes;
  /**
   * Named layouts that no client has shown yet. They are made again at the size of the first that does: tmuxp builds a
   * session at 800x600, where a main pane of 80 columns is a tenth of the width.
   */
  readonly provisionalLayouts = new WeakMap<Layout, LayoutName>();
  private readonly workspaceCounts = new WeakMap<Window, number>();
  private readonly clientNames = new WeakMap<AttachedClient, string>();
  private clientCount = 0;
  /** The last selection that a tmux command made in a window, and the pane that the command ran in. */
  private readonly selections = new WeakMap<Window, { callerId: string; selectedId: string }>();

  constructor(private readonly core: Core) {
    this.pipes = new Pipes(core.log);
    core.hooks.on('started', () => this.reconcile()).on('edited', () => this.reconcile());
  }

  private reconcile(): void {
    const { state, settings } = this.core;
    tmuxGlobals(state).options.settings = optionsFrom(settings.values);
    for (const window of state.windows) {
      window.firstNumber = Number(tmuxOption(state, 'base-index', { window }));
      const hasLostOne = window.workspaces.length < (this.workspaceCounts.get(window) ?? 0);
      if (hasLostOne && tmuxOption(state, 'renumber-windows', { window }) === 'on') renumber(window);
      this.workspaceCounts.set(window, window.workspaces.length);
    }
    for (const client of this.core.clients.all())
      if (!client.readOnly && !isNarrow(client.area) && state.windows.includes(client.window))
        this.finishLayout(client);
  }

  private finishLayout({ window, workspace }: AttachedClient): void {
    const name = this.provisionalLayouts.get(workspace.layout);
    if (!name) return;
    this.provisionalLayouts.delete(workspace.layout);
    workspace.layout = namedLayout(this.core, { window, workspace }, name) ?? workspace.layout;
  }

  nameOf(client: AttachedClient): string {
    if (!this.clientNames.has(client)) this.clientNames.set(client, `client-${++this.clientCount}`);
    return this.clientNames.get(client) as string;
  }

  noteSelection(caller: string, { window, surface }: Spot): void {
    const callerId = this.core.find.spotOf(caller)?.surface.id;
    if (callerId) this.selections.set(window, { callerId, selectedId: surface.id });
  }

  /**
   * Where a command from this pane acts. A script that splits and then types means the new pane, as in tmux. But an
   * agent's commands must not follow a person around, so it is the caller's own pane once anyone else has moved focus.
   */
  currentOf(caller: string, viewOf: ViewOf): string | undefined {
    const spot = this.core.find.spotOf(caller);
    if (!spot) return undefined;
    const { callerId, selectedId } = this.selections.get(spot.window) ?? {};
    const holds =
      callerId === spot.surface.id &&
      selectedId === focusedSurface(selectedWorkspace(spot.window, viewOf(spot.window))).id;
    return holds ? selectedId : spot.surface.id;
  }
}
