import { numberAt, textAt } from '../base/files/json-value.ts';
import manifest from './claude-code.json';
import { defineAgent, type HookEntry } from './kit/agent.ts';
import { byEvent, CLI_VARIABLE, grouped, hookCommand, hookEntries } from './kit/hook-commands.ts';
import {
  type Adapter,
  end,
  firstText,
  lateNotification,
  means,
  permission,
  question,
  type Report,
  sessionOrHelper,
  start,
  turnStart,
  working,
} from './kit/report.ts';
import { markedReply } from './kit/screen.ts';

function asks(payload: unknown): Report | undefined {
  const isPlan = textAt(payload, 'tool_name') === 'ExitPlanMode';
  return isPlan
    ? { event: 'blocked', kind: 'question', text: 'Approve the plan?' }
    : question('AskUserQuestion', payload);
}

/** Only the tool that started a helper knows what it was asked to do. */
function helperTask(payload: unknown): Report[] {
  const helper_id = firstText(payload, 'tool_response.agentId');
  if (!helper_id || textAt(payload, 'tool_name') !== 'Agent') return [];
  const [helper_task, helper_type] = ['description', 'subagent_type'].map((key) => textAt(payload, 'tool_input', key));
  return [{ event: 'helper_update', helper_id, helper_task, helper_type }];
}

const events: Adapter['events'] = {
  UserPromptSubmit: turnStart,
  SessionStart: start,
  PreToolUse: (payload) => asks(payload) ?? working(payload),
  PostToolUse: (payload) => [working(payload), ...helperTask(payload)],
  PostToolUseFailure: working,
  PermissionRequest: (payload) => asks(payload) ?? permission(payload),
  Notification: lateNotification,
  Stop: means('done', 'last_assistant_message'),
  StopFailure: means('error', 'last_assistant_message', 'error'),
  SubagentStart: means('helper_start'),
  SubagentStop: means('helper_end', 'last_assistant_message'),
  SessionEnd: end,
};

/** Cursor runs Claude Code's hooks too. With the event's name left to the payload, its events are not taken for Claude's. */
const entries = (guard?: string): HookEntry[] =>
  hookEntries(
    events,
    () => hookCommand('claude', { guard }),
    (command, seconds, event) => grouped(command, event === 'SessionEnd' ? 3 : seconds),
  );

export const claude = defineAgent({
  id: 'claude',
  command: 'claude',
  manifest,
  logo: { glyphs: ['✻', '*'], colors: ['#e8855f', '#c4552d', 'redBright'] },
  start: (prompt) => ['--', prompt],
  resume: (id) => ['claude', '--resume', id],
  keeps: {
    switches:
      '--allow-dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome --no-chrome --ide --verbose ' +
      '--dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections ' +
      '--restricted --safe-mode --strict-mcp-config',
    options:
      '--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort ' +
      '--fallback-model --model --permission-mode --plugin-dir --plugin-url --setting-sources --settings ' +
      '--system-prompt --system-prompt-file --teammate-mode',
    lists: '--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --mcp-config --tools',
  },
  variables: [
    ...['CLAUDECODE', 'CLAUDE_CODE_CHILD_SESSION', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_SESSION_ID', 'CLAUDE_PID'],
    ...['CLAUDE_CODE_SSE_PORT', 'PROGRAMA_CLAUDE_WRAPPED', 'PROGRAMA_CLAUDE_STATUSLINE_DISABLED'],
  ],
  daemon: '--bg-pty-host',
  conversation: {
    top: /^─{3}/,
    gists: [
      /^Bash command.*\n[\s\S]*?╌{3}\n([\s\S]*)\n╌{3}/,
      /^ *Ask · .*\n+([\s\S]*)/,
      /(?:^|\n) *(Do you want to (?:make this edit|create|overwrite)[^╌]*\?)$/,
    ],
    pointers: '❯',
    takesNumbers: true,
    typed: /^Type something/,
    deafMs: 1200,
    reply: markedReply('[●⏺]', 2),
  },
  hooks: {
    context: (payload) => ({ ...sessionOrHelper(payload), pid: numberAt(process.env, 'CLAUDE_PID') }),
    events,
    folder: { CLAUDE_CONFIG_DIR: '', HOME: '.claude' },
    // Under the wrapper these stay silent, or each event would be reported twice.
    files: () => [{ path: 'settings.json', entries: entries('[ -z "$PROGRAMA_CLAUDE_WRAPPED" ] && ') }],
  },
  wrapper: {
    subcommands:
      'accept-program agents attach auth auto-mode config daemon doctor gateway import install kill logs mcp ' +
      'migrate-installer plugin plugins purge rc remote-control respawn rm setup-token stop ultrareview update upgrade -v',
    script: () => `
      export PROGRAMA_CLAUDE_WRAPPED=1
      # Claude tells its rate limits only to its status line. Ours records them, then runs the user's own.
      # It stays out when the user says which settings count, since Claude takes only one --settings.
      _pg_plain=\${PROGRAMA_CLAUDE_STATUSLINE_DISABLED-}
      for _pg_word; do
        case $_pg_word in --settings* | --setting-sources* | --bare | --safe-mode) _pg_plain=1 ;; esac
      done
      [ "$_pg_plain" = 1 ] || set -- "--settings=$_pg_dir/status-line.json" "$@"
      set -- "--plugin-dir=$_pg_dir/plugin" "$@"`,
    files: () => ({
      'plugin/.claude-plugin/plugin.json': { name: 'programa', description: 'Reports to programa' },
      'plugin/hooks/hooks.json': { hooks: byEvent(entries()) },
      'status-line.json': { statusLine: { type: 'command', command: `"$${CLI_VARIABLE}" statusline` } },
    }),
  },
});
