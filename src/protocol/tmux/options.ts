/* tmux's options. Here, as in all of its dialect, a session is our window and a window is our workspace. */

/** `pane` options are window options that one pane can override. */
export type OptionScope = 'server' | 'session' | 'window' | 'pane';

/** By name. An item of an array is named like `user-keys[2]`. */
export type OptionValues = Record<string, string>;

export interface OptionRow {
  type: 'text' | 'number' | 'flag' | 'choice' | 'array';
  /** An array's items are separated by commas. */
  default: string;
  choices?: string[];
}

const text = (value = ''): OptionRow => ({ type: 'text', default: value });
const number = (value: number): OptionRow => ({ type: 'number', default: String(value) });
const array = (items = ''): OptionRow => ({ type: 'array', default: items });
const choice = (words: string, value = words.split(' ')[0] as string): OptionRow => ({
  type: 'choice',
  default: value,
  choices: words.split(' '),
});
const on: OptionRow = { type: 'flag', default: 'on' };
const off: OptionRow = { type: 'flag', default: 'off' };
const style = text('default');
const highlight = text('bg=yellow,fg=black');
const action = (value: string): OptionRow => choice('none any current other', value);
const cursorStyle = choice('default blinking-block block blinking-underline underline blinking-bar bar');
const boxLines = choice('single double heavy simple rounded padded none');
const modeKeys = choice('emacs vi');
const visual = choice('off on both');

/** All are stored and shown. docs/tmux.md lists those that have an effect. */
export const OPTIONS: Record<OptionScope, Record<string, OptionRow>> = {
  server: {
    backspace: text('C-?'),
    'buffer-limit': number(50),
    'codepoint-widths': array(),
    'command-alias': array(
      'split-pane=split-window,splitp=split-window,choose-window=choose-tree -w,choose-session=choose-tree -s',
    ),
    'copy-command': text(),
    'default-client-command': text('new-session'),
    'default-terminal': text('xterm-256color'),
    editor: text('/usr/bin/vi'),
    'escape-time': number(10),
    'exit-empty': on,
    'exit-unattached': off,
    'extended-keys': choice('off on always'),
    'extended-keys-format': choice('csi-u xterm', 'xterm'),
    'focus-events': on,
    'history-file': text(),
    'input-buffer-size': number(1_048_576),
    'message-limit': number(1000),
    'prefix-timeout': number(0),
    'prompt-history-limit': number(100),
    'set-clipboard': choice('off external on', 'external'),
    'terminal-features': array(),
    'terminal-overrides': array(),
    'user-keys': array(),
    'variation-selector-always-wide': on,
  },
  session: {
    'activity-action': action('other'),
    'assume-paste-time': number(1),
    'base-index': number(0),
    'bell-action': action('any'),
    'default-command': text(),
    'default-shell': text('/bin/sh'),
    'default-size': text('80x24'),
    'destroy-unattached': choice('off on keep-last keep-group'),
    'detach-on-destroy': choice('off on no-detached previous next', 'on'),
    'display-panes-active-colour': text('red'),
    'display-panes-colour': text('blue'),
    'display-panes-time': number(1000),
    'display-time': number(750),
    'history-limit': number(2000),
    'initial-repeat-time': number(0),
    'key-table': text('root'),
    'lock-after-time': number(0),
    'lock-command': text('lock -np'),
    'message-command-style': text('bg=black,fg=yellow'),
    'message-line': choice('0 1 2 3 4'),
    'message-style': highlight,
    mouse: off,
    prefix: text('C-b'),
    prefix2: text('None'),
    'prompt-cursor-colour': text('cyan'),
    'prompt-cursor-style': cursorStyle,
    'renumber-windows': off,
    'repeat-time': number(500),
    'set-titles': off,
    'set-titles-string': text('#S:#I:#W - "#T" #{session_alerts}'),
    'silence-action': action('other'),
    status: choice('off on 2 3 4 5', 'on'),
    'status-bg': style,
    'status-fg': style,
    'status-format': array(),
    'status-interval': number(15),
    'status-justify': choice('left centre right absolute-centre'),
    'status-keys': modeKeys,
    'status-left': text('[#{session_name}] '),
    'status-left-length': number(10),
    'status-left-style': style,
    'status-position': choice('top bottom', 'bottom'),
    'status-right': text(),
    'status-right-length': number(40),
    'status-right-style': style,
    'status-style': text('bg=green,fg=black'),
    'update-environment': array(
      'DISPLAY,KRB5CCNAME,MSYSTEM,SSH_ASKPASS,SSH_AUTH_SOCK,SSH_AGENT_PID,SSH_CONNECTION,WINDOWID,XAUTHORITY',
    ),
    'visual-activity': visual,
    'visual-bell': visual,
    'visual-silence': visual,
    'word-separators': text('!"#$%&\'()*+,-./:;<=>?@[\\]^`{|}~'),
  },
  window: {
    'aggressive-resize': off,
    'automatic-rename': on,
    'automatic-rename-format': text('#{pane_current_command}'),
    'clock-mode-colour': text('blue'),
    'clock-mode-style': choice('12 24 12-with-seconds 24-with-seconds', '24'),
    'copy-mode-current-match-style': text('bg=magenta,fg=black'),
    'copy-mode-mark-style': text('bg=red,fg=black'),
    'copy-mode-match-style': text('bg=cyan,fg=black'),
    'copy-mode-position-format': text(),
    'copy-mode-position-style': text('#{E:mode-style}'),
    'copy-mode-selection-style': text('#{E:mode-style}'),
    'fill-character': text(),
    'main-pane-height': text('24'),
    'main-pane-width': text('80'),
    'menu-border-lines': boxLines,
    'menu-border-style': style,
    'menu-selected-style': highlight,
    'menu-style': style,
    'mode-keys': modeKeys,
    'mode-style': text('noattr,bg=yellow,fg=black'),
    'monitor-activity': off,
    'monitor-bell': on,
    'monitor-silence': number(0),
    'other-pane-height': text('0'),
    'other-pane-width': text('0'),
    'pane-base-index': number(0),
    'pane-border-indicators': choice('off colour arrows both', 'colour'),
    'pane-border-lines': choice('single double heavy simple number spaces'),
    'pane-border-status': choice('off top bottom'),
    'pane-scrollbars': choice('off modal on'),
    'pane-scrollbars-position': choice('right left'),
    'pane-status-current-style': style,
    'pane-status-style': style,
    'popup-border-lines': boxLines,
    'popup-border-style': style,
    'popup-style': style,
    'session-status-current-style': style,
    'session-status-style': style,
    'tiled-layout-max-columns': number(0),
    'window-size': choice('largest smallest manual latest', 'latest'),
    'window-status-activity-style': text('reverse'),
    'window-status-bell-style': text('reverse'),
    'window-status-current-format': text('#I:#W#{?window_flags,#{window_flags}, }'),
    'window-status-current-style': style,
    'window-status-format': text('#I:#W#{?window_flags,#{window_flags}, }'),
    'window-status-last-style': style,
    'window-status-separator': text(' '),
    'window-status-style': style,
    'wrap-search': on,
    'xterm-keys': on,
  },
  pane: {
    'allow-passthrough': choice('off on all'),
    'allow-rename': off,
    'allow-set-title': on,
    'alternate-screen': on,
    'cursor-colour': text('none'),
    'cursor-style': cursorStyle,
    'pane-active-border-style': text('fg=green'),
    'pane-border-format': text('#{?pane_active,#[reverse],}#{pane_index}#[default] "#{pane_title}"'),
    'pane-border-style': style,
    'pane-colours': array(),
    'pane-scrollbars-style': text('bg=black,fg=white,width=1,pad=0'),
    'remain-on-exit': choice('off on failed'),
    'remain-on-exit-format': text('Pane is dead'),
    'scroll-on-clear': on,
    'synchronize-panes': off,
    'window-active-style': style,
    'window-style': style,
  },
};

export const SCOPES = Object.keys(OPTIONS) as OptionScope[];

type ScopedRow = OptionRow & { scope: OptionScope };

let rows: Map<string, ScopedRow> | undefined;

export function optionRow(name: string): ScopedRow | undefined {
  rows ??= new Map(
    SCOPES.flatMap((scope) => Object.entries(OPTIONS[scope]).map(([key, row]) => [key, { ...row, scope }])),
  );
  return rows.get(name);
}

/** What was set with `-g` or `-s`, and under that what our settings stand for. */
export type GlobalOptions = Record<'server' | 'session' | 'window' | 'settings', OptionValues>;

export type OwnOptions = Partial<Record<'session' | 'window' | 'pane', OptionValues>>;

/** The value in force: that of the pane, the window or the session, else the global one, else the default. */
export function effectiveOption(name: string, globals: GlobalOptions, own: OwnOptions = {}): string | undefined {
  const layers = [globals.server, own.pane, own.window, globals.window, own.session, globals.session, globals.settings];
  for (const layer of layers) if (layer && Object.hasOwn(layer, name)) return layer[name];
  return optionRow(name)?.default;
}
