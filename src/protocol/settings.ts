import * as z from 'zod';
import { toHexColor } from './colors.ts';

const on = (help: string) => z.boolean().default(true).describe(help);
const off = (help: string) => z.boolean().default(false).describe(help);
const color = (help: string) =>
  z
    .string()
    .refine((text) => text === '' || toHexColor(text), 'expected a colour like "#7AA2F7", or a name like "teal"')
    .default('')
    .describe(`${help}: \`#RRGGBB\`, or a name like \`teal\`. Empty means the theme's`);

export const bindingRow = z.union(
  [z.string().min(1), z.array(z.string().min(1)).min(1).max(4), z.null()],
  'expected a key, an array of one to four keys, or null',
);

/** A key after the prefix, a whole chord, or null for none. */
export type Binding = z.output<typeof bindingRow>;

const tmuxCommand = z
  .string()
  .min(1)
  .max(16 * 1024);

export const tmuxBindingRow = z.union(
  [tmuxCommand, z.strictObject({ command: tmuxCommand, repeat: z.boolean().optional() }), z.null()],
  'expected a tmux command, an object with "command" and "repeat", or null',
);

/** A tmux command, or null to take away what the key does. */
export type TmuxBinding = z.output<typeof tmuxBindingRow>;

export const agentCommandRow = z
  .array(z.string().regex(/^[^\0]*$/, 'must not hold a NUL character'), 'expected an array like ["claude", "{prompt}"]')
  .refine(([program]) => program && !program.includes('{prompt}'), 'must start with a program');

/** One row for each setting: type, range, default and help. In the file, dots are nested objects. */
export const settingRows = {
  'panes.max': z.int().min(1).max(256).default(16).describe('The most panes that a workspace can hold'),
  'app.appearance': z
    .enum(['system', 'light', 'dark'])
    .default('system')
    .describe("The theme. `system` follows the terminal's background"),
  'app.accentColor': color('The accent colour'),
  'app.newWorkspacePlacement': z
    .enum(['byNumber', 'afterCurrent', 'top', 'end'])
    .default('byNumber')
    .describe('Where a new workspace goes in the sidebar. `byNumber` fills the first gap in the numbers, as tmux does'),
  'app.firstWorkspaceNumber': z
    .int()
    .min(0)
    .max(999)
    .default(0)
    .describe("The number of a session's first workspace, as tmux's `base-index`"),
  'app.tmuxShim': off('Give new terminals a `tmux` that drives programa, and set `TMUX` in them'),
  'app.mouse': on('Use the mouse. When off, it is left to your terminal'),
  'app.asciiOnly': off('Draw the interface with ASCII characters alone'),
  'app.minimalMode': off('Hide the pane header controls and the one-line bar'),
  'app.restoreOnStart': on('After a reboot, have `programa` and `programa attach` bring your work back'),
  'app.autoResumeAgents': off("When work is restored, type each running agent's resume command into its new shell"),
  'app.reapLeftoverAgentProcesses': on('Stop the processes that Claude Code leaves running when it exits'),
  'sidebarAppearance.compact': z
    .enum(['auto', 'always', 'never'])
    .default('auto')
    .describe('When the rows of the sidebar are cut to a line or two. `auto` is when they would not all fit'),
  'sidebarAppearance.selectionColor': color("The background of the sidebar's selected row"),
  'sidebarAppearance.showClaudeQuota': on("Show the provider usage button in the sidebar's footer"),
  'terminal.shell': z.string().default('').describe('The shell of new terminals. Empty means `$SHELL`'),
  'terminal.modeKeys': z
    .enum(['auto', 'vi', 'emacs'])
    .default('auto')
    .describe('The keys of copy mode. `auto` is vi if `$VISUAL` or `$EDITOR` names a vi, else emacs'),
  'terminal.scrollbackLines': z
    .int()
    .min(0)
    .max(10_000_000)
    .default(100_000)
    .describe('Lines of history that each terminal keeps'),
  'terminal.saveScrollback': on(
    'Keep screens, history and paste buffers on disk, so that they outlast a crash or reboot',
  ),
  'terminal.shellIntegration': on('Have bash, zsh and fish mark their prompts and report their directory'),
  'shortcuts.prefix': z.string().min(1).default('C-b').describe("The prefix key, in tmux's notation"),
  'shortcuts.bindings': z
    .record(z.string(), bindingRow)
    .default({})
    .describe('For each action id: a key after the prefix, an array for a whole chord, or null for no key'),
  'shortcuts.tmuxBindings': z
    .record(z.string(), tmuxBindingRow)
    .default({})
    .describe('For each table and key, like `prefix g`: a [tmux command](from-tmux.md#binding-commands), or null'),
  'agents.commands': z
    .record(z.string().min(1), agentCommandRow)
    .default({})
    .describe('Your own [agents for tasks](tasks.md#agents): for each name, a program and its arguments'),
  'automation.agentIntegration': on('Have agents report their state, with no set-up. Applies to new terminals'),
  'automation.claudeCodeIntegration': on('The same, for Claude Code alone'),
  'automation.answerOverMcp': off("Let agents answer other agents' questions and permissions, with `agent_answer`"),
  'notifications.command': z
    .string()
    .default('')
    .describe(
      'Run by `sh` for each notification, with its texts [in variables](inbox.md#sending-questions-to-a-phone)',
    ),
  'automation.pullRequestLookup': on("Ask `gh`, if it is installed, for the pull request of each terminal's branch"),
  'automation.portBase': z
    .int()
    .min(1)
    .max(65_535)
    .default(9100)
    .describe("The first port of the first workspace's block"),
  'automation.portRange': z
    .int()
    .min(1)
    .max(1000)
    .default(10)
    .describe("The number of ports in each workspace's block"),
  'worktrees.directory': z
    .string()
    .min(1)
    .default('~/.programa/worktrees')
    .describe('Where new worktrees go, in a folder for each repository'),
  'worktrees.autoRemoveMerged': on(
    'Remove the worktrees that programa created, once they are merged, clean and unused',
  ),
  'worktrees.autoRemoveAfterHours': z
    .number()
    .min(0)
    .default(24)
    .describe('How long a worktree must have been unused before it is removed automatically'),
  'storage.lowDiskWarningGB': z
    .number()
    .min(0)
    .default(20)
    .describe('Warn when the home volume has less space than this. 0 turns the warning off'),
};

export type SettingKey = keyof typeof settingRows;
export type Settings = { [Key in SettingKey]: z.output<(typeof settingRows)[Key]> };

export const isSettingKey = (key: string): key is SettingKey => Object.hasOwn(settingRows, key);

export function defaultSettings(): Settings {
  return Object.fromEntries(Object.entries(settingRows).map(([key, row]) => [key, row.parse(undefined)])) as Settings;
}

/** Whether panes add our hooks to that agent's launch. */
export function isWrapped({ id }: { id: string }, settings: Settings): boolean {
  return settings['automation.agentIntegration'] && (id !== 'claude' || settings['automation.claudeCodeIntegration']);
}
