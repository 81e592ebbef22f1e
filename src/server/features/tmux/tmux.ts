import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { packagePath } from '../../../base/paths.ts';
import { isNarrow } from '../../../protocol/client-events.ts';
import type { LayoutName } from '../../../protocol/layout-names.ts';
import { tmuxConfigPath } from '../../../protocol/paths.ts';
import type { Settings } from '../../../protocol/settings.ts';
import type { OptionValues } from '../../../protocol/tmux/options.ts';
import type { AttachedClient } from '../../core/clients/attached-client.ts';
import type { Core } from '../../core/core.ts';
import { panePath } from '../../core/terminals/environment.ts';
import { withMastersCovered } from '../../host/run.ts';
import type { Layout } from '../../model/layout.ts';
import { allSpots, focusedSurface, type Spot, selectedWorkspace, type ViewOf, type Window } from '../../model/state.ts';
import { tmuxGlobals, tmuxOption } from '../../model/tmux.ts';
import type { Beginning, Dialect, startDialect } from './dialect/main.ts';
import { namedLayout } from './layout.ts';
import { renumber } from './numbering.ts';
import { Pipes } from './pipes.ts';
import { fetchForegrounds, takeSnapshot } from './snapshot.ts';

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

/** Its client starts with a message whose type, a number of four bytes, is one of those that say who it is. */
const isFromRealTmux = (bytes: Buffer): boolean =>
  bytes.length >= 4 && bytes.readUInt32LE(0) >= 100 && bytes.readUInt32LE(0) <= 112;

/** The part of the tmux feature that every server has. */
export class TmuxSupport {
  readonly pipes: Pipes;
  /**
   * Named layouts that no client has shown yet. They are made again at the size of the first that does: tmuxp builds a
   * session at 800x600, where a main pane of 80 columns is a tenth of the width.
   */
  readonly provisionalLayouts = new WeakMap<Layout, LayoutName>();
  private readonly workspaceCounts = new WeakMap<Window, number>();
  private loaded: Dialect | undefined;
  private hasLooked = false;
  private beginning: Beginning = 'new';
  /** The last selection that a tmux command made in a window, and the pane that the command ran in. */
  private readonly selections = new WeakMap<Window, { callerId: string; selectedId: string }>();

  constructor(private readonly core: Core) {
    this.pipes = new Pipes(core.log);
    core.hooks.on('started', () => this.reconcile()).on('edited', () => this.reconcile());
    core.hooks.on('settled', () => this.loadIfUsed()).on('resumed', () => this.loadIfUsed());
    core.hooks.once('restoring', () => {
      this.beginning = 'restored';
    });
    core.hooks.once('loaded', () => {
      if (this.beginning === 'new') this.beginning = 'taken over';
    });
    core.connections.onFirstBytes = (connection, bytes) => {
      if (isFromRealTmux(bytes)) this.dialect.serveRealTmux(connection);
    };
  }

  /** A bundle of its own, so that a server which runs no tmux command pays nothing for it. */
  get dialect(): Dialect {
    const { core, pipes } = this;
    this.loaded ??= (
      require(packagePath('dist', 'tmux-dialect.cjs')) as { startDialect: typeof startDialect }
    ).startDialect({
      core,
      snapshot: (viewOf) => takeSnapshot(core, pipes, viewOf),
      fetchForegrounds: () => fetchForegrounds(core),
      currentOf: (caller, viewOf) => this.currentOf(caller, viewOf),
      panePath: (path) => panePath(core.settings.values, path),
      spawn: (command, options, stdio) =>
        spawn('/bin/sh', ['-c', command], { ...options, detached: true, stdio: withMastersCovered(stdio) }),
    });
    return this.loaded;
  }

  /** Once there is a window. Saved options may hold hooks or a status line, which need the dialect. */
  private loadIfUsed(): void {
    const { state } = this.core;
    if (this.hasLooked || state.windows.length === 0) return;
    this.hasLooked = true;
    const { server, session, window } = tmuxGlobals(state).options;
    const owners = allSpots(state).flatMap((spot) => [spot.window, spot.workspace, spot.surface]);
    const sets = [server, session, window, ...owners.map(({ tmux }) => tmux?.options ?? {})];
    const hasData = sets.some((set) => Object.keys(set).length > 0) || owners.some(({ tmux }) => tmux?.group);
    if (hasData || existsSync(tmuxConfigPath())) this.dialect.begin(this.beginning);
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

  noteSelection(caller: string, { window, surface }: Spot): void {
    const callerId = this.core.find.spotOf(caller)?.surface.id;
    if (callerId) this.selections.set(window, { callerId, selectedId: surface.id });
  }

  /**
   * Where a command from this pane acts. A script that splits and then types means the new pane, as in tmux. But an
   * agent's commands must not follow a person around, so it is the caller's own pane once anyone else has moved focus.
   */
  private currentOf(caller: string, viewOf: ViewOf): string | undefined {
    const spot = this.core.find.spotOf(caller);
    if (!spot) return undefined;
    const { callerId, selectedId } = this.selections.get(spot.window) ?? {};
    const holds =
      callerId === spot.surface.id &&
      selectedId === focusedSurface(selectedWorkspace(spot.window, viewOf(spot.window))).id;
    return holds ? selectedId : spot.surface.id;
  }
}
