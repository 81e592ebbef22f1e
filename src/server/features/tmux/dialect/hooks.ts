import type { OptionValues } from '../../../../protocol/tmux/options.ts';
import type { Place, TmuxSnapshot } from '../tree.ts';

/* A hook is an array option whose items are commands. */

const AFTER = `bind-key capture-pane copy-mode display-message display-panes kill-pane list-buffers list-clients list-keys
  list-panes list-sessions list-windows load-buffer lock-server new-session new-window paste-buffer pipe-pane queue
  refresh-client rename-session rename-window resize-pane resize-window save-buffer select-layout select-pane select-window
  send-keys set-buffer set-environment set-hook set-option show-environment show-messages show-options split-window
  unbind-key`;
const OF_SESSION = `alert-activity alert-bell alert-silence client-active client-attached client-detached client-focus-in
  client-focus-out client-resized client-session-changed client-light-theme client-dark-theme command-error session-closed
  session-created session-renamed session-window-changed window-linked window-unlinked`;
const OF_PANE = `pane-died pane-exited pane-focus-in pane-focus-out pane-mode-changed pane-set-clipboard pane-title-changed`;
const OF_WINDOW = 'window-layout-changed window-pane-changed window-renamed window-resized';

const scoped = <Scope>(names: string, scope: Scope, start = ''): [string, Scope][] =>
  names.split(/\s+/).map((name) => [start + name, scope]);

/** In the order in which tmux shows them. */
export const HOOKS = new Map<string, 'session' | 'window' | 'pane'>([
  ...scoped(AFTER, 'session' as const, 'after-'),
  ...scoped(OF_SESSION, 'session' as const),
  ...scoped(OF_PANE, 'pane' as const),
  ...scoped(OF_WINDOW, 'window' as const),
]);

export const withoutIndex = (key: string): string => key.replace(/\[\d+\]$/, '');

/** The items of an array option in one set of options, in order. */
export function itemsOf(name: string, values: OptionValues): string[] {
  const indexOf = (key: string): number => Number(key.slice(name.length + 1, -1));
  return Object.keys(values)
    .filter((key) => key === name || key.startsWith(`${name}[`))
    .sort((a, b) => indexOf(a) - indexOf(b))
    .map((key) => values[key] as string);
}

/** Those of the nearest level that has any. */
export function hookCommands(name: string, { options }: TmuxSnapshot, place: Place | undefined): string[] {
  const levels = [
    place?.session.options,
    options.session,
    place?.surface.options,
    place?.window.options,
    options.window,
  ];
  return levels.map((values) => itemsOf(name, values ?? {})).find(({ length }) => length > 0) ?? [];
}

export function allOptionSets({ options, sessions }: TmuxSnapshot): OptionValues[] {
  const windows = sessions.flatMap(({ workspaces }) => workspaces);
  const surfaces = windows.flatMap(({ panes }) => panes.flatMap((pane) => pane.surfaces));
  return [options.session, options.window, ...[...sessions, ...windows, ...surfaces].map((owner) => owner.options)];
}
