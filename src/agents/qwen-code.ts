import { textAt } from '../base/files/json-value.ts';
import { defineAgent, type HookEntry } from './kit/agent.ts';
import { byEvent, grouped, hookCommand, hookEntries } from './kit/hook-commands.ts';
import {
  type Adapter,
  end,
  lateNotification,
  means,
  permission,
  question,
  sessionOrHelper,
  start,
  turnStart,
  working,
} from './kit/report.ts';
import { markedReply } from './kit/screen.ts';
import manifest from './qwen-code.json';

const events: Adapter['events'] = {
  // It comes again, with no prompt, after each tool.
  UserPromptSubmit: (payload) => (textAt(payload, 'prompt') ? turnStart(payload) : []),
  SessionStart: start,
  // Unlike Claude Code's, this follows the permission.
  PreToolUse: working,
  PostToolUse: working,
  PermissionRequest: (payload) => question('ask_user_question', payload) ?? permission(payload),
  Notification: lateNotification,
  Stop: means('done', 'last_assistant_message'),
  StopFailure: means('error', 'error_details', 'error'),
  SubagentStart: means('helper_start'),
  SubagentStop: means('helper_end', 'last_assistant_message'),
  SessionEnd: end,
};

const entries = (): HookEntry[] =>
  hookEntries(
    events,
    (event) => hookCommand(`qwen ${event}`),
    (command, seconds) => grouped(command, seconds),
  );

export const qwen = defineAgent({
  id: 'qwen',
  command: 'qwen',
  manifest,
  logo: { glyphs: ['❖', 'Q'], colors: ['#a99bff', '#5b45d6', 'magentaBright'] },
  start: (prompt) => [`--prompt-interactive=${prompt}`],
  resume: (id) => ['qwen', '--resume', id],
  keeps: {
    switches: '-d --debug --bare --safe-mode -s --sandbox -y --yolo --screen-reader --experimental-lsp',
    options:
      '-m --model --fallback-model --system-prompt --append-system-prompt --output-style --approval-mode --auth-type ' +
      '--mcp-config --openai-base-url',
    lists:
      '--allowed-mcp-server-names --allowed-tools -e --extensions --include-directories --add-dir --core-tools ' +
      '--exclude-tools',
  },
  variables: ['QWEN_CODE'],
  conversation: {
    top: /^ {2}\? |^ *╭─/,
    gists: [/^([\s\S]*)\n\nAllow execution of/, /^.{1,30}\n\n([\s\S]*\?)$/],
    pointers: '›❯',
    takesNumbers: true,
    typed: /^Type something/,
    shortened: /\d+ lines? hidden/,
    reply: markedReply('  ◆\\ufe0e?', 4),
  },
  hooks: {
    context: sessionOrHelper,
    events,
    folder: { QWEN_HOME: '', HOME: '.qwen' },
    files: () => [{ path: 'settings.json', entries: entries() }],
  },
  wrapper: {
    subcommands: 'auth board channel extensions hooks mcp review sandbox serve sessions update -v',
    script: () => `
      # There is one file of defaults, and an administrator's comes first.
      [ -n "\${QWEN_CODE_SYSTEM_DEFAULTS_PATH-}\${QWEN_CODE_SYSTEM_SETTINGS_PATH-}" ] ||
        [ -e /etc/qwen-code/system-defaults.json ] || [ -e '/Library/Application Support/QwenCode/system-defaults.json' ] ||
        is_installed || export QWEN_CODE_SYSTEM_DEFAULTS_PATH="$_pg_dir/defaults.json"`,
    files: () => ({ 'defaults.json': { hooks: byEvent(entries()) } }),
  },
});
