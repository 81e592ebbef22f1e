import { textAt, valueAt } from '../base/files/json-value.ts';
import manifest from './copilot-cli.json';
import { defineAgent, type HookEntry } from './kit/agent.ts';
import { byEvent, hookCommand, hookEntries } from './kit/hook-commands.ts';
import { type Adapter, end, means, notification, session, start, turnStart, working } from './kit/report.ts';
import { markedReply } from './kit/screen.ts';

/** Not preToolUse, whose failure denies the tool, nor permissionRequest, which comes for approved calls too. */
const events: Adapter['events'] = {
  userPromptSubmitted: turnStart,
  sessionStart: start,
  postToolUse: working,
  notification,
  agentStop: means('done', 'last_assistant_message'),
  // It calls a model's error recoverable even on the last try, and then says no more.
  errorOccurred: (payload) =>
    valueAt(payload, 'recoverable') === false ? means('error', 'error.message', 'error')(payload) : [],
  subagentStart: means('helper_start'),
  subagentStop: means('helper_end', 'response'),
  sessionEnd: end,
};

const entries = (): HookEntry[] =>
  hookEntries(
    events,
    (event) => hookCommand(`copilot ${event}`),
    (command, timeoutSec) => ({ type: 'command', command, timeoutSec }),
  );

export const copilot = defineAgent({
  id: 'copilot',
  command: 'copilot',
  manifest,
  logo: { glyphs: ['⚉', '&'], colors: ['#c08cff', '#8041d9', 'magenta'] },
  start: (prompt) => [`--interactive=${prompt}`],
  resume: (id) => ['copilot', `--resume=${id}`],
  keeps: {
    switches:
      '--allow-all --yolo --allow-all-tools --allow-all-paths --allow-all-urls --autopilot --plan --experimental ' +
      '--disallow-temp-dir --disable-builtin-mcps --enable-all-github-mcp-tools --no-ask-user --no-color --no-mouse ' +
      '--no-custom-instructions --no-auto-update --no-remote --screen-reader --trust-folder',
    options:
      '--model --reasoning-effort --context --agent --mode --add-dir --plugin-dir --additional-mcp-config ' +
      '--disable-mcp-server --enable-mcp-server --max-ai-credits --log-level --log-dir',
    lists: '--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url',
  },
  conversation: {
    top: /^[╭─]─{3}/,
    gists: [/╭─+╮\n([\s\S]*)\n *╰─+╯\n+Do you want to run/, /^Copilot needs information\.\n([\s\S]*?)(?:\n\n.*:)?$/],
    pointers: '❯',
    takesNumbers: true,
    typed: /^Other \(type/,
    reply: markedReply(' ●', 3),
  },
  hooks: {
    context: (payload) => ({ ...session(payload), helper_type: textAt(payload, 'agentName') }),
    events,
    folder: { COPILOT_HOME: '', HOME: '.copilot' },
    files: () => [{ path: 'hooks/programa.json', entries: entries(), needsVersion: true }],
  },
  wrapper: {
    subcommands:
      'app completion config help init instruction login lsp mcp memories plugin sandbox sessions skill update ' +
      'version workflow -v',
    script: () => 'is_installed || set -- "--plugin-dir=$_pg_dir/plugin" "$@"',
    files: () => ({
      'plugin/plugin.json': { name: 'programa', description: 'Reports to programa', hooks: 'hooks.json' },
      'plugin/hooks.json': { version: 1, hooks: byEvent(entries()) },
    }),
  },
});
