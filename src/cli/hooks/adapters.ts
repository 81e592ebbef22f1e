import { numberAt, textAt, valueAt } from '../../protocol/files/json-value.ts';
import type { HookAgent } from './agents.ts';
import { opencode } from './opencode-adapter.ts';
import { type Adapter, firstText, means, type Report } from './report.ts';

const start = (payload: unknown): Report => ({ event: 'start', source: textAt(payload, 'source') });
const end = (payload: unknown): Report => ({ event: 'end', reason: textAt(payload, 'reason') });
const turnStart = means('turn_start', 'prompt');
const working = means('working');

const session: Adapter['context'] = (payload) => ({
  session_id: firstText(payload, 'session_id', 'sessionId'),
  cwd: textAt(payload, 'cwd'),
  transcript_path: firstText(payload, 'transcript_path', 'transcriptPath'),
});

const sessionOrHelper: Adapter['context'] = (payload) => ({
  ...session(payload),
  helper_id: textAt(payload, 'agent_id'),
  helper_type: textAt(payload, 'agent_type'),
});

/** Undefined unless the tool does nothing but ask. */
function question(payload: unknown): Report | undefined {
  const tool = textAt(payload, 'tool_name');
  if (tool === 'ExitPlanMode') return { event: 'blocked', kind: 'question', text: 'Approve the plan?' };
  if (tool !== 'AskUserQuestion') return undefined;
  return { event: 'blocked', kind: 'question', text: firstText(payload, 'tool_input.questions.0.question') };
}

/** Like "Bash: npm test". */
function permission(payload: unknown): Report {
  const subject = firstText(valueAt(payload, 'tool_input'), 'command', 'file_path', 'url', 'description');
  const text = [textAt(payload, 'tool_name'), subject].filter(Boolean).join(': ');
  return { event: 'blocked', kind: 'permission', text };
}

/** Most notifications ask nothing, such as `idle_prompt`, a minute after a turn. */
function notification(payload: unknown): Report[] {
  const type = textAt(payload, 'notification_type') ?? '';
  const text = textAt(payload, 'message');
  if (type === 'permission_prompt' || type === 'ToolPermission')
    return [{ event: 'blocked', kind: 'permission', text }];
  return /^elicitation_.*dialog$/.test(type) ? [{ event: 'blocked', kind: 'question', text }] : [];
}

/** Only the tool that started a helper knows what it was asked to do. */
function helperTask(payload: unknown): Report[] {
  const helper_id = firstText(payload, 'tool_response.agentId');
  if (!helper_id || textAt(payload, 'tool_name') !== 'Agent') return [];
  const [helper_task, helper_type] = ['description', 'subagent_type'].map((key) => textAt(payload, 'tool_input', key));
  return [{ event: 'helper_update', helper_id, helper_task, helper_type }];
}

const claudeAndCodexEvents: Adapter['events'] = {
  SessionStart: start,
  UserPromptSubmit: turnStart,
  PreToolUse: (payload) => question(payload) ?? working(payload),
  PostToolUse: (payload) => [working(payload), ...helperTask(payload)],
  PermissionRequest: (payload) => question(payload) ?? permission(payload),
  Stop: means('done', 'last_assistant_message'),
  SubagentStart: means('helper_start'),
  SubagentStop: means('helper_end', 'last_assistant_message'),
  SessionEnd: end,
};

const claude: Adapter = {
  context: (payload) => ({ ...sessionOrHelper(payload), pid: numberAt(process.env, 'CLAUDE_PID') }),
  events: {
    ...claudeAndCodexEvents,
    PostToolUseFailure: working,
    // A permission's notice comes 6 s after PermissionRequest, and says less.
    Notification: (payload) => notification(payload).map((each) => ({ ...each, reminder: each.kind === 'permission' })),
    StopFailure: means('error', 'last_assistant_message', 'error'),
  },
};

const codex: Adapter = {
  context: sessionOrHelper,
  events: { ...claudeAndCodexEvents, Interrupt: means('interrupt') },
};

const gemini: Adapter = {
  context: session,
  events: {
    SessionStart: start,
    BeforeAgent: turnStart,
    BeforeTool: working,
    AfterTool: working,
    Notification: notification,
    AfterAgent: means('done', 'prompt_response'),
    SessionEnd: end,
  },
};

const copilot: Adapter = {
  context: (payload) => ({ ...session(payload), helper_type: textAt(payload, 'agentName') }),
  events: {
    sessionStart: start,
    userPromptSubmitted: turnStart,
    postToolUse: working,
    notification,
    agentStop: means('done', 'last_assistant_message'),
    errorOccurred: (payload) =>
      valueAt(payload, 'recoverable') === false ? means('error', 'error.message', 'error')(payload) : [],
    subagentStart: means('helper_start'),
    subagentStop: means('helper_end', 'response'),
    sessionEnd: end,
  },
};

function cursorOutcome(payload: unknown): Report['event'] {
  const status = textAt(payload, 'status');
  return status === 'aborted' ? 'interrupt' : status === 'error' ? 'error' : 'done';
}

const cursor: Adapter = {
  context: (payload) => ({
    session_id: textAt(payload, 'conversation_id'),
    cwd: firstText(payload, 'workspace_roots.0'),
    transcript_path: textAt(payload, 'transcript_path'),
  }),
  events: {
    sessionStart: start,
    beforeSubmitPrompt: turnStart,
    postToolUse: working,
    stop: (payload) => ({ event: cursorOutcome(payload) }),
    subagentStop: (payload) => ({
      event: cursorOutcome(payload),
      // It has no id, and two of one type differ by their tasks.
      helper_id: firstText(payload, 'task', 'subagent_type') ?? 'helper',
      helper_type: textAt(payload, 'subagent_type'),
      helper_task: textAt(payload, 'task'),
      text: textAt(payload, 'summary'),
    }),
    sessionEnd: end,
  },
};

const ADAPTERS: Record<HookAgent, Adapter> = { claude, codex, gemini, copilot, cursor, opencode };

/** What an event means. Nothing, if it is unknown. */
export function reportsOf(agent: HookAgent, event: string, payload: unknown): Report[] {
  const { context, events } = ADAPTERS[agent];
  const reports = Object.hasOwn(events, event) ? events[event]?.(payload) : undefined;
  return [reports ?? []].flat().map((report) => ({ ...context(payload), ...report }));
}
