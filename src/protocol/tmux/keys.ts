import { LAYOUT_NAMES } from '../layout-names.ts';
import type { TmuxBinding } from '../settings.ts';

/* Keys that are bound to tmux commands. Each is named by its table and key, like `prefix |` or `root M-h`. */

/** Those that always exist. */
export const KEY_TABLES = ['prefix', 'root', 'copy-mode', 'copy-mode-vi'];

/** What the mouse does over a pane. The rest of the screen, and drags, belong to our interface. */
export const MOUSE_KEY = /^(C-)?(M-)?(S-)?((MouseDown|DoubleClick|TripleClick)[123]|Wheel(Up|Down))Pane$/;

/** False for the keys of tmux that never happen here. */
export const isBindable = (key: string): boolean =>
  MOUSE_KEY.test(key) || !/^([CMS]-)*(Mouse\w+|Wheel\w+|(Second|Double|Triple)Click\w+|Any)$/i.test(key);

export function splitBindingName(name: string): [table: string, key: string] {
  const space = name.indexOf(' ');
  return [name.slice(0, space), name.slice(space + 1)];
}

export function readBinding(binding: NonNullable<TmuxBinding>): { command: string; repeat?: boolean } {
  return typeof binding === 'string' ? { command: binding } : binding;
}

/** An action of the client, its default key, and the tmux commands that mean it. The first is how tmux writes it. */
type Equivalent = readonly [actionId: string, key: string | null, command: string, ...others: string[]];

const arrows = ['Up', 'Down', 'Left', 'Right'].flatMap((arrow): Equivalent[] => [
  [`pane.focus${arrow}`, arrow, `select-pane -${arrow[0]}`],
  [`pane.resize${arrow}`, `C-${arrow}`, `resize-pane -${arrow[0]}`, `resize-pane -${arrow[0]} 1`],
  [`pane.resize${arrow}More`, `M-${arrow}`, `resize-pane -${arrow[0]} 5`],
]);

const layouts = LAYOUT_NAMES.map((name, index): Equivalent => {
  const id = name.replace(/-(.)/, (_, letter: string) => letter.toUpperCase());
  return [`layout.${id}`, `M-${index + 1}`, `select-layout ${name}`];
});

const numbers = [...'0123456789'].map(
  (n): Equivalent => [`workspace.select${n}`, n, `select-window -t :=${n}`, `select-window -t ${n}`],
);

export const TMUX_EQUIVALENTS: readonly Equivalent[] = [
  ['pane.splitRight', '%', 'split-window -h'],
  ['pane.splitDown', '"', 'split-window', 'split-window -v'],
  ['pane.zoom', 'z', 'resize-pane -Z'],
  ['pane.next', 'o', 'select-pane -t :.+'],
  ['pane.last', ';', 'last-pane', 'select-pane -l'],
  ['pane.choose', 'q', 'display-panes'],
  ['pane.swapPrevious', '{', 'swap-pane -U'],
  ['pane.swapNext', '}', 'swap-pane -D'],
  ['pane.rotate', 'C-o', 'rotate-window'],
  ['pane.break', '!', 'break-pane'],
  ['pane.equalize', 'E', 'select-layout -E'],
  ['pane.synchronize', null, 'set-window-option synchronize-panes', 'set-option -w synchronize-panes'],
  ['layout.next', 'Space', 'next-layout'],
  ['tab.close', 'x', 'confirm-before -p "kill-pane #P? (y/n)" kill-pane', 'confirm-before kill-pane'],
  ['tab.find', 'f', 'find-window'],
  ['workspace.new', 'c', 'new-window'],
  ['workspace.next', 'n', 'next-window', 'select-window -n', 'select-window -t :+'],
  ['workspace.previous', 'p', 'previous-window', 'select-window -p', 'select-window -t :-'],
  ['workspace.last', 'l', 'last-window', 'select-window -l'],
  ['workspace.rename', ',', 'command-prompt -I "#W" { rename-window "%%" }'],
  ['workspace.move', '.', 'command-prompt -T target { move-window -t "%%" }'],
  ['workspace.close', '&', 'confirm-before -p "kill-window #W? (y/n)" kill-window', 'confirm-before kill-window'],
  ['workspace.askNumber', "'", 'command-prompt -T window-target -p index { select-window -t ":%%" }'],
  ['workspace.choose', 'w', 'choose-tree -Zw', 'choose-tree', 'choose-tree -w', 'choose-window'],
  ['copy.enter', '[', 'copy-mode'],
  ['copy.pageUp', 'PPage', 'copy-mode -u'],
  ['buffer.paste', ']', 'paste-buffer -p'],
  ['buffer.choose', '=', 'choose-buffer -Z', 'choose-buffer'],
  ['session.choose', 's', 'choose-tree -Zs', 'choose-tree -s', 'choose-session'],
  ['session.detach', 'd', 'detach-client', 'detach'],
  ['session.rename', '$', 'command-prompt -I "#S" { rename-session "%%" }'],
  ['session.previous', '(', 'switch-client -p'],
  ['session.next', ')', 'switch-client -n'],
  ['session.last', 'L', 'switch-client -l'],
  ['palette.open', ':', 'command-prompt'],
  ['help.keys', '?', 'list-keys -N', 'list-keys'],
  ['client.redraw', 'r', 'refresh-client'],
  ['client.suspend', 'C-z', 'suspend-client'],
  ...arrows,
  ...layouts,
  ...numbers,
];

/** The action that does what a command asks, without asking the server. New terminals inherit the directory anyway. */
export function actionIdFor(command: string): string | undefined {
  const plain = command.replace(/ -c (["']?)#\{pane_current_path\}\1/, '').trim();
  return TMUX_EQUIVALENTS.find(([, , ...commands]) => commands.includes(plain))?.[0];
}
