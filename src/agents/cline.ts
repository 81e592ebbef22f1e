import { textAt } from '../base/files/json-value.ts';
import manifest from './cline.json';
import { defineAgent } from './kit/agent.ts';
import { CLI_VARIABLE } from './kit/hook-commands.ts';
import { type Report, session, turnStart, working } from './kit/report.ts';
import { markedReply } from './kit/screen.ts';

function afterRun(payload: unknown): Report {
  const status = textAt(payload, 'status');
  if (status === 'aborted') return { event: 'interrupt' };
  return status === 'failed'
    ? { event: 'error', text: textAt(payload, 'error') }
    : { event: 'done', text: textAt(payload, 'reply') };
}

/** Cline waits for a plugin, but not for a hook in a file, whose checkpoint could come after the first edit. */
const plugin = (): string => `import { execFile } from 'node:child_process';

const cli = process.env.${CLI_VARIABLE};
let session = {};

function report(name, { parentAgentId }, fields) {
  if (!cli || parentAgentId) return undefined;
  return new Promise((resolve) => {
    const hook = execFile(cli, ['hook', 'cline', name], { timeout: 10_000 }, () => resolve());
    hook.stdin.on('error', () => {}).end(JSON.stringify({ ...session, ...fields }));
  });
}

const promptOf = ({ messages = [] }) =>
  messages.findLast(({ role }) => role === 'user')?.content?.[0]?.text?.replace(/<\\/?user_input[^>]*>/g, '');

export default {
  name: 'programa',
  manifest: { capabilities: ['hooks'] },
  setup(_, context) {
    session = { session_id: context?.session?.sessionId, cwd: context?.workspaceInfo?.rootPath };
  },
  hooks: {
    beforeRun: ({ snapshot }) => report('beforeRun', snapshot, { prompt: promptOf(snapshot) }),
    afterTool: ({ snapshot }) => report('afterTool', snapshot),
    afterRun: ({ snapshot, result: { status, outputText, error } }) =>
      report('afterRun', snapshot, { status, reply: outputText, error: error?.message ?? snapshot.lastError }),
  },
};
`;

export const cline = defineAgent({
  id: 'cline',
  command: 'cline',
  manifest,
  logo: { glyphs: ['◉', 'C'], colors: ['#9fb4d0', '#47617f', 'blue'] },
  start: (prompt) => ['--tui', '--', prompt],
  resume: (id) => ['cline', '--id', id],
  keeps: {
    switches: '-p --plan -v --verbose',
    options:
      '--auto-approve --thinking --compaction -P --provider -m --model -s --system --retries --config --data-dir',
  },
  daemon: '--cline-hub-daemon',
  conversation: {
    top: /^ Cline (?:needs permission|is asking)/,
    gists: [/^run_commands\n+ *\$ ([\s\S]*)/m],
    pointers: '>',
    typed: /^Type a response/,
    menu({ lines }) {
      const start = lines.findLastIndex((line) => /^ *\[y\] Approve +\[n\] Deny$/.test(line));
      const choices = [
        { label: 'Approve', keys: ['y'] },
        { label: 'Deny', keys: ['n'] },
      ];
      return start < 0 ? undefined : { start, choices };
    },
    reply: markedReply(' \\*', 3),
  },
  hooks: {
    context: session,
    events: { beforeRun: turnStart, afterTool: working, afterRun },
    missesDialogs: true,
    folder: { CLINE_DIR: '', HOME: '.cline' },
    files: () => [{ path: 'plugins/programa.js', content: plugin() }],
  },
  wrapper: {
    subcommands: 'auth config connect doctor h history hook hub kanban mcp plugin schedule skill update version -V',
    script: () => `
      # Its shared hub would run every session's commands with the first pane's variables. Given a folder for its
      # state, even the usual one, a session runs in its own process.
      for _pg_word; do
        case $_pg_word in --config* | -z | --zen) exec "$_pg_real" "$@" ;; esac
      done
      [ -n "\${CLINE_SANDBOX-}\${CLINE_DB_DATA_DIR-}\${CLINE_SESSION_DATA_DIR-}\${CLINE_PROVIDER_SETTINGS_PATH-}" ] ||
        export CLINE_SANDBOX=1 CLINE_SANDBOX_DATA_DIR="\${CLINE_DATA_DIR:-\${CLINE_DIR:-$HOME/.cline}/data}"`,
    needsInstall: true,
  },
});
