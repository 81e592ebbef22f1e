import { textAt } from '../base/files/json-value.ts';
import manifest from './cursor-agent.json';
import { defineAgent } from './kit/agent.ts';
import { hookCommand, hookEntries } from './kit/hook-commands.ts';
import { type Adapter, end, firstText, type Report, start, turnStart, working } from './kit/report.ts';

function outcome(payload: unknown): Report['event'] {
  const status = textAt(payload, 'status');
  return status === 'aborted' ? 'interrupt' : status === 'error' ? 'error' : 'done';
}

/** Not preToolUse or subagentStart: both must answer with a decision, and that is not ours to make. */
const events: Adapter['events'] = {
  beforeSubmitPrompt: turnStart,
  sessionStart: start,
  postToolUse: working,
  stop: (payload) => ({ event: outcome(payload) }),
  subagentStop: (payload) => ({
    event: outcome(payload),
    // It has no id, and two of one type differ by their tasks.
    helper_id: firstText(payload, 'task', 'subagent_type') ?? 'helper',
    helper_type: textAt(payload, 'subagent_type'),
    helper_task: textAt(payload, 'task'),
    text: textAt(payload, 'summary'),
  }),
  sessionEnd: end,
};

const reply = (event: string | undefined): string | undefined =>
  event === 'beforeSubmitPrompt' ? '{"continue":true}' : undefined;

export const cursor = defineAgent({
  id: 'cursor',
  command: 'cursor-agent',
  manifest,
  logo: { glyphs: ['◈', '%'], colors: ['#5fd3e8', '#087f96', 'cyan'] },
  start: (prompt) => ['--', prompt],
  resume: (id) => ['agent', '--resume', id],
  keeps: { switches: '-f --force', options: '-m --model' },
  variables: ['CURSOR_AGENT'],
  conversation: { top: /^ *[┌╭─]─{3}/, pointers: '→' },
  hooks: {
    context: (payload) => ({
      session_id: textAt(payload, 'conversation_id'),
      cwd: firstText(payload, 'workspace_roots.0'),
      transcript_path: textAt(payload, 'transcript_path'),
    }),
    events,
    missesDialogs: true,
    reply,
    folder: { HOME: '.cursor' },
    files() {
      const entries = hookEntries(
        events,
        (event) => hookCommand(`cursor ${event}`, { reply: reply(event) }),
        (command, timeout) => ({ command, timeout }),
      );
      return [{ path: 'hooks.json', entries, needsVersion: true }];
    },
  },
});
