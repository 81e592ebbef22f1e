// What each agent is told to run, and when.
import type { HookAgent } from './agents.ts';

/** The agents whose hooks are commands in a JSON file. OpenCode has plugins instead. */
export type CommandHookAgent = Exclude<HookAgent, 'opencode'>;

/** Each list starts with the event that begins a turn. */
const EVENTS: Record<CommandHookAgent, string[]> = {
  claude: [
    ...['UserPromptSubmit', 'SessionStart', 'PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'PermissionRequest'],
    ...['Notification', 'Stop', 'StopFailure', 'SubagentStart', 'SubagentStop', 'SessionEnd'],
  ],
  codex: [
    ...['UserPromptSubmit', 'SessionStart', 'PreToolUse', 'PostToolUse', 'PermissionRequest', 'Stop', 'Interrupt'],
    ...['SubagentStart', 'SubagentStop', 'SessionEnd'],
  ],
  gemini: ['BeforeAgent', 'SessionStart', 'BeforeTool', 'AfterTool', 'Notification', 'AfterAgent', 'SessionEnd'],
  // Not preToolUse, whose failure denies the tool, nor permissionRequest, which comes for approved calls too.
  copilot: [
    ...['userPromptSubmitted', 'sessionStart', 'postToolUse', 'notification', 'agentStop', 'errorOccurred'],
    ...['subagentStart', 'subagentStop', 'sessionEnd'],
  ],
  // Not preToolUse or subagentStart: both must answer with a decision, and that is not ours to make.
  cursor: ['beforeSubmitPrompt', 'sessionStart', 'postToolUse', 'stop', 'subagentStop', 'sessionEnd'],
};

const CLI = '"$PROGRAMA_BUNDLED_CLI_PATH"';

/** What a hook prints so that the agent carries on as if it had none. */
export function neutralReply(agent: HookAgent | undefined, event: string | undefined): string {
  return agent === 'cursor' && event === 'beforeSubmitPrompt' ? '{"continue":true}' : '{}';
}

/**
 * Never change this text lightly: Codex trusts a hook by its hash, and would ask every user again.
 * It is for `sh`, whatever shell the agent uses. Outside a pane it starts no Node, and still takes the payload, since
 * an agent may report a closed pipe as a failed hook.
 */
function commandFor(agent: CommandHookAgent, event: string, guard: string): string {
  // Cursor runs Claude Code's hooks too. With the name left to the payload, its events are not taken for Claude's.
  const words = agent === 'claude' ? agent : `${agent} ${event}`;
  const reply = JSON.stringify(neutralReply(agent, event));
  return `sh -c '${guard}${CLI} hook ${words} 2>/dev/null || { cat >/dev/null; echo ${reply}; }'`;
}

/** True for the commands of every release, and for none that a user would write by hand. */
export function isOwnCommand(command: unknown): boolean {
  return typeof command === 'string' && command.startsWith("sh -c '") && command.includes(`${CLI} hook `);
}

export interface Registration {
  event: string;
  command: string;
  /** What goes into the event's list. */
  entry: object;
}

export function registrationsOf(agent: CommandHookAgent, place: 'settings' | 'plugin' = 'settings'): Registration[] {
  const guard = agent === 'claude' && place === 'settings' ? '[ -z "$PROGRAMA_CLAUDE_WRAPPED" ] && ' : '';
  return EVENTS[agent].map((event, index) => {
    const command = commandFor(agent, event, guard);
    // Codex allows its last hook no more than 3 s.
    const seconds = index === 0 ? 10 : event === 'SessionEnd' ? 3 : 5;
    return { event, command, entry: entryFor(agent, command, seconds) };
  });
}

/** None is `async`, because those arrive out of order. */
function entryFor(agent: CommandHookAgent, command: string, seconds: number): object {
  if (agent === 'copilot') return { type: 'command', command, timeoutSec: seconds };
  if (agent === 'cursor') return { command, timeout: seconds };
  return { hooks: [{ type: 'command', command, timeout: agent === 'gemini' ? seconds * 1000 : seconds }] };
}

/** The files of the plugin that the `claude` wrapper passes. The build writes them. */
export function claudePluginFiles(): Record<string, object> {
  const hooks = Object.fromEntries(registrationsOf('claude', 'plugin').map(({ event, entry }) => [event, [entry]]));
  return {
    '.claude-plugin/plugin.json': { name: 'programa', description: 'Shows what Claude Code is doing in programa' },
    'hooks/hooks.json': { hooks },
  };
}
