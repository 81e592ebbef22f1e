import manifest from './codex.json';
import { defineAgent, type HookEntry } from './kit/agent.ts';
import { grouped, hookCommand, hookEntries } from './kit/hook-commands.ts';
import {
  type Adapter,
  end,
  means,
  permission,
  question,
  sessionOrHelper,
  start,
  turnStart,
  working,
} from './kit/report.ts';
import { markedReply } from './kit/screen.ts';

const events: Adapter['events'] = {
  UserPromptSubmit: turnStart,
  SessionStart: start,
  PreToolUse: (payload) => question('request_user_input', payload) ?? working(payload),
  PostToolUse: working,
  PermissionRequest: permission,
  Stop: means('done', 'last_assistant_message'),
  Interrupt: means('interrupt'),
  SubagentStart: means('helper_start'),
  SubagentStop: means('helper_end', 'last_assistant_message'),
  SessionEnd: end,
};

/** Codex allows two of its hooks no more than 3 s, and warns if they ask for more. */
const entries = (shape: (command: string, seconds: number) => object): HookEntry[] =>
  hookEntries(
    events,
    (event) => hookCommand(`codex ${event}`),
    (command, seconds, event) => shape(command, ['Interrupt', 'SessionEnd'].includes(event) ? 3 : seconds),
  );

/** An inline TOML value, as one word with no quote that `sh` would read. */
function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml)}]`;
  if (typeof value === 'object') return `{${Object.entries(value ?? {}).map((pair) => pair.map(toml).join('='))}}`;
  return JSON.stringify(value).replaceAll(' ', '\\u0020').replaceAll("'", '\\u0027');
}

/**
 * Our hooks for one launch, with the hashes by which Codex trusts exactly these. Any other hook still needs the person's
 * review. Should Codex come to hash them differently, it asks about ours once too.
 */
function launchHooks(): string {
  const { createHash } = process.getBuiltinModule('node:crypto');
  // Codex hashes the keys in this order.
  const all = entries((command, timeout) => ({ hooks: [{ async: false, command, timeout, type: 'command' }] }));
  const trust = all.map(({ event, entry }) => {
    const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const hash = createHash('sha256').update(JSON.stringify({ event_name, ...entry }));
    return [`/<session-flags>/config.toml:${event_name}:0:0`, { trusted_hash: `sha256:${hash.digest('hex')}` }];
  });
  const lists = all.map(({ event, entry }) => [event, [entry]]);
  return toml({ ...Object.fromEntries(lists), state: Object.fromEntries(trust) });
}

/** Codex shares one daemon among terminals, which runs every session's commands with the first one's variables. */
const NO_DAEMON = '--config=features.daemon_auto_start=false';

export const codex = defineAgent({
  id: 'codex',
  command: 'codex',
  manifest,
  logo: { glyphs: ['◎', '@'], colors: ['#2fc79d', '#0b8465', 'green'] },
  start: (prompt) => ['--', prompt],
  resume: (id) => ['codex', 'resume', id],
  keeps: {
    switches:
      '--approve-for-me --dangerously-bypass-approvals-and-sandbox --yolo --full-auto --no-alt-screen --oss --search ' +
      '--strict-config',
    options:
      '-c --config --enable --disable -m --model --local-provider -p --profile -s --sandbox --add-dir ' +
      '-a --ask-for-approval',
  },
  variables: ['CODEX_THREAD_ID'],
  daemon: 'app-server',
  conversation: {
    top: /^ {2}(?:(?<own>Would you like to |Hooks need review|Folder access)|Question \d+\/\d+)/,
    gists: [/^Would you like to run[\s\S]*?^\$ ([\s\S]*)/m],
    pointers: '›',
    takesNumbers: true,
    typed: /^None of the above/,
    opensField: 'Tab',
    shortened: /\[… \d+ lines\]/,
    reply: markedReply('•', 2, 'Worked for '),
  },
  hooks: {
    context: sessionOrHelper,
    events,
    folder: { CODEX_HOME: '', HOME: '.codex' },
    files: () => [{ path: 'hooks.json', entries: entries(grouped) }],
    afterInstall: 'Codex asks you to trust the new hooks when it next starts.',
  },
  wrapper: {
    subcommands:
      'agents app-server apply archive cloud completion debug delete doctor exec-server features help login logout mcp ' +
      'mcp-server migrate-nfs-db migrate-rollouts plugin queue remote-control sandbox unarchive update -V',
    script: () => `
      # A session on another machine cannot run our hooks.
      for _pg_word; do
        case $_pg_word in --remote | --remote=* | --cloud) exec "$_pg_real" "$@" ;; esac
      done
      is_installed || set -- '--config=hooks=${launchHooks()}' "$@"
      set -- ${NO_DAEMON} "$@"`,
    adds: [NO_DAEMON],
  },
});
