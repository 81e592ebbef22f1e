/** What the command line hands to the terminal client: `runClient` in `dist/tui.cjs`. */
export interface AttachRequest {
  /** UUID, ref or name. Default: the current window. */
  window?: string;
  /** Open a window in the working directory if the server has none. */
  createIfNone?: boolean;
  /** Open this window at the client's size, and attach to it. */
  create?: { name?: string; cwd?: string; argv?: string[]; initial_command?: string; env?: Record<string, string> };
  detachOthers?: boolean;
  readOnly?: boolean;
  /** Select workspaces for this client alone. `startOn` is the UUID of the first to show. */
  ownView?: { startOn?: string };
  /** The session of tmux's group, in that window. */
  viewId?: string;
  /** Show only the inbox, until the person goes to an agent from there. */
  inbox?: boolean;
  /** tmux's `-E`: do not apply `update-environment`. */
  keepEnvironment?: boolean;
}
