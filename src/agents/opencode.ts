import { numberAt, valueAt } from '../base/files/json-value.ts';
import { defineAgent, type KeptOptions, type Wrapper } from './kit/agent.ts';
import { type Adapter, firstText, means, type Report, working } from './kit/report.ts';
import { type Conversation, listIn, type Menu, type Screen } from './kit/screen.ts';
import manifest from './opencode.json';

const dataOf = (payload: unknown): unknown => valueAt(payload, 'properties') ?? valueAt(payload, 'data') ?? payload;

const parentOf = (payload: unknown): string | undefined =>
  firstText(payload, 'parentID') ?? firstText(dataOf(payload), 'parentID', 'info.parentID');

function blocked(kind: Report['kind'], ...textPaths: string[]): (data: unknown) => Report {
  return (data) => ({ ...means('blocked', ...textPaths)(data), kind });
}

function permission(data: unknown): Report {
  const parts = [
    firstText(data, 'permission', 'action'),
    firstText(data, 'metadata.command', 'patterns.0', 'resources.0'),
  ];
  return { event: 'blocked', kind: 'permission', text: parts.filter(Boolean).join(': ') };
}

const failure = means('error', 'error.data.message', 'error.message', 'error.name');

const byData: Adapter['events'] = {
  'permission.asked': permission,
  'permission.replied': working,
  // Version 1.
  'chat.message': means('turn_start', 'prompt'),
  'session.status': (data) => (['busy', 'retry'].includes(firstText(data, 'status.type') ?? '') ? working(data) : []),
  'permission.rejected': working,
  'question.asked': blocked('question', 'questions.0.question'),
  'question.replied': working,
  'question.rejected': working,
  'session.idle': (data) => means(valueAt(data, 'stopped') ? 'interrupt' : 'done', 'text')(data),
  'session.error': (data) =>
    firstText(data, 'error.name') === 'MessageAbortedError' ? { event: 'interrupt' } : failure(data),
  // Version 2.
  'session.execution.started': means('turn_start'),
  'permission.cancelled': working,
  'form.created': blocked('question', 'title', 'form.title'),
  'form.replied': working,
  'form.cancelled': working,
  'session.execution.succeeded': means('done'),
  'session.execution.interrupted': means('interrupt'),
  'session.execution.failed': failure,
};

/** The payload is OpenCode's own event, of either version. Our plugins add `parentID`, `directory` and `pid` beside it. */
export const adapter: Adapter = {
  context(payload) {
    const own = firstText(dataOf(payload), 'sessionID', 'info.id');
    const parent = parentOf(payload);
    return {
      session_id: parent ?? own,
      helper_id: parent && own,
      cwd: firstText(payload, 'directory'),
      pid: numberAt(payload, 'pid'),
    };
  },
  events: {
    ...Object.fromEntries(Object.entries(byData).map(([name, read]) => [name, (payload) => read(dataOf(payload))])),
    'session.created': (payload) =>
      parentOf(payload)
        ? { event: 'helper_start', helper_task: firstText(dataOf(payload), 'title', 'info.title') }
        : { event: 'start', source: 'startup' },
  },
};

/** A row of buttons, of which the chosen one has a background of its own. */
function buttons({ lines, backgroundAt }: Screen): Menu | undefined {
  const start = lines.findLastIndex((line) => /^ +(Allow once {3}|Confirm {3}Cancel)/.test(line));
  const found = [...(lines[start] ?? '').matchAll(/Allow once|Allow always|Reject|Confirm|Cancel/g)];
  if (found.length === 0) return undefined;
  const pointer = found.findIndex(({ index }) => backgroundAt(start, index) !== backgroundAt(start, index - 2));
  const choices = found.map(([label]) => ({ label, keys: /Reject|Cancel/.test(label) ? ['Escape'] : undefined }));
  return { start, choices, pointer: Math.max(0, pointer), isRow: true };
}

export const conversation: Conversation = {
  top: /^ +(?<own>△) |^ {5}▣ /,
  gists: [/^△ Permission required\n *# .*\n+\$ ([\s\S]*)/],
  takesNumbers: true,
  typed: /^Type your own answer/,
  menu: (screen) => buttons(screen) ?? listIn(screen, conversation, false),
  asksWhy: /△ Reject permission/,
  reply: /((?:^ {5}(?![▣$→]).+\n\n?)+) {5}▣/gm,
};

export const keeps: KeptOptions = {
  switches: '--auto --mini --no-replay --pure',
  options: '-m --model --agent --log-level --replay-limit',
};

/** `variable` names one more file of settings, which adds to the user's. */
export const wrapperWith = (variable: string, subcommands: string): Wrapper => ({
  subcommands: `acp agent attach auth completion db debug export github import mcp models plug plugin providers serve session stats uninstall upgrade -v ${subcommands}`,
  script: () => `[ -n "\${${variable}-}" ] || is_installed || export ${variable}="$_pg_dir/settings.json"`,
  files: () => ({
    // Without a schema, it would write one into the file.
    'settings.json': { $schema: 'https://opencode.ai/config.json', plugin: ['./programa.js'] },
    'programa.js': { plugin: 'opencode-1' },
  }),
});

export const opencode = defineAgent({
  id: 'opencode',
  command: 'opencode',
  manifest,
  logo: { glyphs: ['◘', '#'], colors: ['#d9c66b', '#857200', 'yellow'] },
  start: (prompt) => [`--prompt=${prompt}`],
  resume: (id) => ['opencode', '--session', id],
  keeps,
  variables: ['OPENCODE'],
  conversation,
  hooks: {
    ...adapter,
    folder: { OPENCODE_CONFIG_DIR: '', XDG_CONFIG_HOME: 'opencode', HOME: '.config/opencode' },
    // Each version looks in its own place, so both are written and an upgrade needs nothing.
    files: () => [
      { path: 'plugins/programa.js', content: { plugin: 'opencode-1' } },
      { path: 'plugins/programa/tui.ts', content: { plugin: 'opencode-2' } },
    ],
  },
  wrapper: wrapperWith('OPENCODE_CONFIG', 'web'),
});
