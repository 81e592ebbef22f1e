import { textAt } from '../base/files/json-value.ts';
import manifest from './gemini-cli.json';
import { defineAgent } from './kit/agent.ts';
import { grouped, hookCommand, hookEntries } from './kit/hook-commands.ts';
import {
  type Adapter,
  end,
  firstText,
  question,
  type Report,
  session,
  start,
  turnStart,
  working,
} from './kit/report.ts';
import { markedReply } from './kit/screen.ts';

/** Gemini shows a running hook by this, or else by its whole command. */
const name = 'programa';

/** A question comes as a permission too, after the event that has its words. */
function notification(payload: unknown): Report | [] {
  if (textAt(payload, 'notification_type') !== 'ToolPermission') return [];
  if (firstText(payload, 'details.type') === 'ask_user') return { event: 'blocked', kind: 'question' };
  return { event: 'blocked', kind: 'permission', text: firstText(payload, 'details.command', 'message') };
}

const events: Adapter['events'] = {
  BeforeAgent: turnStart,
  SessionStart: start,
  BeforeTool: (payload) => question('ask_user', payload) ?? working(payload),
  AfterTool: working,
  Notification: notification,
  AfterAgent: (payload) => ({ event: 'done', text: textAt(payload, 'prompt_response'), may_have_failed: true }),
  SessionEnd: end,
};

/** It has no wrapper, because the only settings that it takes for one launch must belong to root. */
export const gemini = defineAgent({
  id: 'gemini',
  command: 'gemini',
  manifest,
  logo: { glyphs: ['✦', '+'], colors: ['#5b9dff', '#1a66e0', 'blueBright'] },
  start: (prompt) => [`--prompt-interactive=${prompt}`],
  resume: (id) => ['gemini', '--resume', id],
  keeps: {
    switches: '-d --debug -s --sandbox -y --yolo --skip-trust --screen-reader',
    options:
      '-m --model --approval-mode --policy --admin-policy --allowed-mcp-server-names --allowed-tools -e --extensions ' +
      '--include-directories',
  },
  variables: ['GEMINI_CLI'],
  conversation: {
    top: /^ ?╭─/,
    gists: [/^\? Shell[\s\S]*?╭─+╮\n([\s\S]*)\n *╰─/, /^Answer Questions\n+([\s\S]*)/],
    pointers: '●',
    takesNumbers: true,
    typed: /^Enter a custom value/,
    shortened: /\d+ (?:lines? )?hidden/,
    reply: markedReply('✦', 2),
  },
  hooks: {
    context: session,
    events,
    folder: { GEMINI_CLI_HOME: '.gemini', HOME: '.gemini' },
    files() {
      // At its exit, Gemini would print the hook's whole command. The end of its process tells as much.
      const { SessionEnd: _, ...registered } = events;
      const entries = hookEntries(
        registered,
        (event) => hookCommand(`gemini ${event}`),
        (command, seconds) => grouped(command, seconds * 1000, { name }),
      );
      return [{ path: 'settings.json', entries: entries.map((entry) => ({ ...entry, name })) }];
    },
  },
});
