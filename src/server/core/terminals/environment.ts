import { AGENTS } from '../../../agents/index.ts';
import { findExecutable, isWrapperFolder } from '../../../base/files/executables.ts';
import { packagePath } from '../../../base/paths.ts';
import { RELEASE } from '../../../protocol/release.ts';
import { isWrapped, type Settings } from '../../../protocol/settings.ts';
import { isShimFolder, shimFolder, tmuxVariable } from '../../../protocol/tmux/shim.ts';
import { numberOf, toEnvironment } from '../../../protocol/tmux/snapshot.ts';
import { findRealTmux } from '../../host/real-tmux.ts';
import type { Spot, WorkspaceTask } from '../../model/state.ts';
import { globalEnvironment } from '../../model/tmux.ts';
import type { ClientEnvironments } from '../clients/environments.ts';
import type { SshAgentLink } from '../clients/ssh-agent.ts';
import type { Hub } from '../hub.ts';

const LAST_PORT = 65_535;

/** Variables that describe the terminal, multiplexer or agent that happened to start the server. */
const FOREIGN_NAMES = new Set([
  ...['COLUMNS', 'LINES', 'TERMCAP', 'TERMINFO', 'COLORFGBG', 'WINDOWID', 'SHLVL', 'OLDPWD', '_', 'GPG_TTY', 'SSH_TTY'],
  ...[
    'TMUX',
    'TMUX_PANE',
    'PROGRAMA_TMUX_SHIM',
    'PROGRAMA_REAL_TMUX',
    'PROGRAMA_TMUX_TMPDIR',
    'STY',
    'WINDOW',
    'ZELLIJ',
    'ZELLIJ_PANE_ID',
    'ZELLIJ_SESSION_NAME',
    'NVIM',
    'INSIDE_EMACS',
  ],
  ...['TERM_SESSION_ID', 'TERM_FEATURES', 'TERMINAL_EMULATOR', 'LC_TERMINAL', 'LC_TERMINAL_VERSION', 'VTE_VERSION'],
  ...['INIT_CWD', 'PROGRAMA_UNWRAPPED', 'PROGRAMA_TASK', 'PROGRAMA_MAIN_CHECKOUT', 'PROGRAMA_PROMPT'],
  ...AGENTS.flatMap(({ variables = [] }) => variables),
]);

const FOREIGN_PREFIX =
  /^(KITTY|ITERM|WEZTERM|GHOSTTY|ALACRITTY|KONSOLE|GNOME_TERMINAL|TERMINATOR|TILIX|WARP|WT|XTERM|VSCODE|CODEX_SANDBOX)_/;

/** What `npm start` and `npx` add. Left in place, it would steer every npm command in a pane. */
const NPM_RUN_PREFIX = /^npm_/;

/** The PATH of panes: ours first, so that `programa` in a pane is the one that its server came from. */
export function panePath(settings: Settings, path = process.env.PATH): string {
  const own = packagePath('bin');
  const addedByNpm = (folder: string): boolean =>
    !!process.env.npm_execpath && /node_modules\/\.bin$|node-gyp-bin$/.test(folder);
  const inherited = (path ?? '/usr/local/bin:/usr/bin:/bin').split(':');
  const others = inherited.filter(
    (folder) => folder !== own && !isWrapperFolder(folder) && !isShimFolder(folder) && !addedByNpm(folder),
  );
  // With no claude to wrap, `command -v claude` must not find one. The shells' scripts look again at each prompt.
  const wrappers = AGENTS.filter(
    ({ command, wrapper }) => wrapper && findExecutable(command, others.join(':'), '/'),
  ).map(({ command }) => packagePath('dist', 'wrappers', command));
  return [own, ...(settings['app.tmuxShim'] ? [shimFolder()] : []), ...wrappers, ...others].join(':');
}

/** pnpm's shim puts our own dependencies on NODE_PATH, where every Node program in a pane would find them. */
function withoutOwnModules({ NODE_PATH, ...others }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const store = /^.*\/\.pnpm\//.exec(packagePath())?.[0];
  const kept = NODE_PATH?.split(':').filter((folder) => !store || !folder.startsWith(store));
  return kept?.length ? { ...others, NODE_PATH: kept.join(':') } : others;
}

export function inheritedEnvironment(): Record<string, string> {
  const isForeign = (name: string): boolean =>
    FOREIGN_NAMES.has(name) || FOREIGN_PREFIX.test(name) || (!!process.env.npm_execpath && NPM_RUN_PREFIX.test(name));
  return Object.fromEntries(
    Object.entries(withoutOwnModules(process.env)).filter(([name]) => !isForeign(name)),
  ) as Record<string, string>;
}

export function portVariables(settings: Settings, block: number): Record<string, string> {
  const { 'automation.portBase': base, 'automation.portRange': range } = settings;
  const firstPort = base + (block % Math.max(1, Math.floor((LAST_PORT + 1 - base) / range))) * range;
  const lastPort = Math.min(LAST_PORT, firstPort + range - 1);
  return {
    PROGRAMA_PORT: String(firstPort),
    PROGRAMA_PORT_END: String(lastPort),
    PROGRAMA_PORT_RANGE: String(lastPort - firstPort + 1),
  };
}

export const taskVariables = ({ branch, mainCheckout }: WorkspaceTask): Record<string, string> => ({
  PROGRAMA_MAIN_CHECKOUT: mainCheckout,
  ...(branch && { PROGRAMA_TASK: branch }),
});

export type EnvironmentSources = Hub & { environments: ClientEnvironments; sshAgent: SshAgentLink };

export function paneEnvironment(
  core: EnvironmentSources,
  { window, workspace, surface }: Spot,
  directory: string,
  extra: Record<string, string> | undefined,
): Record<string, string> {
  const inherited = toEnvironment([
    ...globalEnvironment(core.state, inheritedEnvironment()),
    ...core.environments.of(window),
  ]);
  const unwrapped = AGENTS.filter((agent) => agent.wrapper && !isWrapped(agent, core.settings.values)).map(
    ({ command }) => command,
  );
  return {
    ...inherited,
    ...core.sshAgent.environment(),
    PATH: panePath(core.settings.values, inherited.PATH),
    PWD: directory,
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'programa',
    TERM_PROGRAM_VERSION: RELEASE,
    PROGRAMA_BUNDLED_CLI_PATH: packagePath('bin', 'programa'),
    ...portVariables(core.settings.values, workspace.portBlock),
    ...(workspace.task && taskVariables(workspace.task)),
    ...(unwrapped.length > 0 && { PROGRAMA_UNWRAPPED: unwrapped.join(' ') }),
    ...(!core.settings.values['sidebarAppearance.showClaudeQuota'] && { PROGRAMA_CLAUDE_STATUSLINE_DISABLED: '1' }),
    ...extra,
    // Last, so that a caller who passes on its own environment does not pass on its identity.
    PROGRAMA_SURFACE_ID: surface.id,
    PROGRAMA_WORKSPACE_ID: workspace.id,
    PROGRAMA_STATUS_TOKEN: surface.agent.token,
    PROGRAMA_SOCKET_PATH: core.socketPath,
    PROGRAMA_SOCKET: core.socketPath,
    // Only with the shim, since programs that see these call tmux, and Claude Code drops to 256 colours.
    ...(core.settings.values['app.tmuxShim'] && {
      TMUX: tmuxVariable(core.socketPath, process.pid, window),
      PROGRAMA_TMUX_SHIM: shimFolder(),
      PROGRAMA_REAL_TMUX: findRealTmux(inherited.PATH ?? '') ?? '',
      PROGRAMA_TMUX_TMPDIR: inherited.TMUX_TMPDIR ?? '',
      TMUX_PANE: `%${numberOf(surface)}`,
    }),
  };
}
