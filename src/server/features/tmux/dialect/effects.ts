import { HOOKS } from './hooks.ts';

const HONOURED = new Set(
  `activity-action automatic-rename base-index bell-action command-alias copy-command default-command default-shell
  default-size destroy-unattached key-table main-pane-height main-pane-width mode-keys monitor-activity monitor-bell
  monitor-silence mouse other-pane-height other-pane-width pane-base-index prefix prefix2 remain-on-exit renumber-windows
  repeat-time silence-action status status-bg status-fg status-interval status-left status-left-length status-left-style
  status-right status-right-length status-right-style status-style synchronize-panes update-environment visual-activity
  visual-bell visual-silence window-status-activity-style window-status-bell-style window-status-current-format
  window-status-current-style window-status-format window-status-last-style window-status-style`.split(/\s+/),
);

const NEVER_RUN = /^(after-(lock-server|queue|show-messages)|client-(light|dark)-theme)$/;

/** Any other option or hook is only stored and shown. */
export const hasEffect = (name: string): boolean =>
  name.startsWith('@') || HONOURED.has(name) || (HOOKS.has(name) && !NEVER_RUN.test(name));
