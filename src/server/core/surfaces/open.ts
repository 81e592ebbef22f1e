import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import { addWindow, newSurface, newWorkspace, windowName } from '../../model/create.ts';
import { insertSplit, insertWorkspace, planSplit } from '../../model/insert.ts';
import { placeAt } from '../../model/order.ts';
import { removeSurface } from '../../model/remove.ts';
import type { Launch, Spot, Surface, TerminalSurface, Window, Workspace } from '../../model/state.ts';
import { focusedPane } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { resolveProgram } from '../terminals/program.ts';

/* The ways to open a terminal. Each checks all that it can before it changes the model. */

export const DEFAULT_SIZE = { cols: 200, rows: 50 };

export interface Opened {
  spot: Spot;
  warning?: string;
}

export interface LaunchParams {
  type?: 'terminal' | 'browser';
  cwd?: string;
  env?: Record<string, string>;
  argv?: string[];
  remain_on_exit?: boolean;
  initial_command?: string;
  typed_command?: string;
  initial_env?: Record<string, string>;
}

/** What a new workspace must have before its first program starts, since that gets them as variables. */
export type WorkspaceSeed = Partial<Pick<Workspace, 'task' | 'portBlock'>>;

function launchOf(params: LaunchParams): Launch {
  const { cwd, argv, initial_command: command } = params;
  if (params.type === 'browser')
    throw new ProgramaError('not_supported', 'there are no browser surfaces in a terminal');
  if (argv && command) throw new ProgramaError('invalid_params', 'give argv or initial_command, not both');
  if (params.typed_command && (argv || command))
    throw new ProgramaError('invalid_params', 'typed_command needs a shell: leave out argv and initial_command');
  return { cwd, argv, command, env: { ...params.initial_env, ...params.env }, remainOnExit: params.remain_on_exit };
}

/** `from` is the surface whose directory the new one starts in, unless it is given another. */
export function openTerminal(
  core: Core,
  params: LaunchParams,
  from: Surface | undefined,
  insert: (surface: Surface) => Spot,
): Opened {
  const launch = launchOf(params);
  const inherited = from && core.terminals.directoryOf(from);
  const program = resolveProgram({ ...launch, typedCommand: params.typed_command }, inherited, core.settings.values);
  const surface = newSurface(core.state, { ...launch, cwd: program.directory }, program);
  const spot = { ...insert(surface), surface };
  try {
    core.terminals.start(spot, program);
  } catch (error) {
    removeSurface(core.state, spot);
    throw error;
  }
  return { spot, warning: program.warning };
}

export function openTab(core: Core, beside: Spot, params: LaunchParams, index = beside.pane.surfaces.length): Opened {
  return openTerminal(core, params, beside.surface, (surface) => {
    placeAt(beside.pane.surfaces, surface, index);
    return { ...beside, surface };
  });
}

export function openSplit(core: Core, params: LaunchParams & ParsedParamsOf<'surface.split'>): Opened {
  const beside = core.find.surface(params);
  const plan = planSplit(beside, params, core.settings.values['panes.max']);
  return openTerminal(core, params, beside.surface, (surface) => insertSplit(core.state, plan, surface));
}

export function openInNewWorkspace(
  core: Core,
  params: ParsedParamsOf<'workspace.create'> & { seed?: WorkspaceSeed },
  from: Surface | undefined,
  insert: (workspace: Workspace) => Window,
): Opened {
  return openTerminal(core, params, from, (surface) => {
    const workspace = Object.assign(newWorkspace(core.state, surface), params.seed);
    workspace.customTitle = params.title ?? null;
    workspace.description = params.description?.trim() || null;
    return { window: insert(workspace), workspace, pane: focusedPane(workspace), surface };
  });
}

export function openWindow(core: Core, params: ParsedParamsOf<'window.create'>): Opened {
  const { state } = core;
  const name = windowName(state, params.name);
  const size = { cols: params.cols ?? DEFAULT_SIZE.cols, rows: params.rows ?? DEFAULT_SIZE.rows };
  const from = params.surface_id ? core.find.surface(params).surface : undefined;
  return openInNewWorkspace(core, params, from, (workspace) => addWindow(state, name, size, workspace));
}

/** On a server with no window yet, it opens one. */
export function openWorkspace(
  core: Core,
  params: ParsedParamsOf<'workspace.create'> & { seed?: WorkspaceSeed },
): Opened {
  if (!core.find.currentWindow && params.window_id === undefined) return openWindow(core, params);
  const { window, surface } = core.find.surface(params);
  return openInNewWorkspace(core, params, surface, (workspace) => {
    insertWorkspace(window, workspace, core.settings.values['app.newWorkspacePlacement']);
    return window;
  });
}

/** Starts a surface's program again, or the one that `params` name. The old one lives until the new one is sure. */
export function respawn(core: Core, spot: Spot<TerminalSurface>, params: LaunchParams): Opened {
  const { surface } = spot;
  const {
    cwd = surface.launch.cwd,
    argv,
    command: line,
    env,
    remainOnExit = surface.launch.remainOnExit,
  } = launchOf(params);
  const launch = {
    ...(argv || line ? { argv, command: line } : surface.launch),
    cwd,
    env: { ...surface.launch.env, ...env },
    remainOnExit,
  };
  const program = resolveProgram(launch, surface.directory, core.settings.values);
  core.terminals.start(spot, program, launch);
  const { command, directory } = program;
  Object.assign(surface, {
    launch: { ...launch, cwd: directory },
    command,
    directory,
    programTitle: null,
    exitCode: null,
  });
  return { spot, warning: program.warning };
}

/** Types at a new shell's prompt. The caller may have gone by then, so a failure is handed to the person. */
export async function typeFirstCommand(core: Core, surface: TerminalSurface, command: string): Promise<void> {
  if (!command.trim()) return;
  try {
    await core.terminals.of(surface).runs.typeAtPrompt(command.trimEnd());
  } catch (error) {
    const spot = core.find.spotOf(surface.id);
    if (spot) core.notifier.post(spot, { title: 'A command was not run', subtitle: messageOf(error), body: command });
  }
}
