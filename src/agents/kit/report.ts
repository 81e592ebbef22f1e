import { textAt, valueAt } from '../../base/files/json-value.ts';

export const REPORT_EVENTS = [
  ...(['start', 'turn_start', 'working', 'blocked', 'done', 'interrupt', 'error'] as const),
  ...(['helper_start', 'helper_update', 'helper_end', 'end'] as const),
];

type Texts<Key extends string> = Partial<Record<Key, string>>;

/** An event in the words that are the same for every agent. The method `hook.report` describes each field. */
export interface Report
  extends Texts<'source' | 'text' | 'reason' | 'session_id' | 'cwd' | 'transcript_path'>,
    Texts<'helper_id' | 'helper_type' | 'helper_task'> {
  event: (typeof REPORT_EVENTS)[number];
  kind?: 'permission' | 'question' | 'auth';
  reminder?: boolean;
  may_have_failed?: boolean;
  args?: string[];
  pid?: number;
}

/** Turns one agent's payloads into reports. */
export interface Adapter {
  /** What every event says about its session. */
  context(payload: unknown): Omit<Report, 'event'>;
  /** By the agent's own name for the event. The first is the one that starts a turn. */
  events: Record<string, (payload: unknown) => Report | Report[]>;
}

/** What an event means. Nothing, if it is unknown. */
export function reportsOf({ context, events }: Adapter, event: string, payload: unknown): Report[] {
  const reports = Object.hasOwn(events, event) ? events[event]?.(payload) : undefined;
  return [reports ?? []].flat().map((report) => ({ ...context(payload), ...report }));
}

/** The first of these dotted paths that leads to some text. */
export function firstText(payload: unknown, ...paths: string[]): string | undefined {
  return paths.map((path) => textAt(payload, ...path.split('.'))).find(Boolean);
}

/** An event that always means the same, with the text at the first of these paths. */
export function means(event: Report['event'], ...textPaths: string[]): (payload: unknown) => Report {
  return (payload) => ({ event, text: firstText(payload, ...textPaths) });
}

/* Most agents' payloads follow those of Claude Code. */

export const start = (payload: unknown): Report => ({ event: 'start', source: textAt(payload, 'source') });
export const end = (payload: unknown): Report => ({ event: 'end', reason: textAt(payload, 'reason') });
export const turnStart = means('turn_start', 'prompt');
export const working = means('working');

export const session: Adapter['context'] = (payload) => ({
  session_id: firstText(payload, 'session_id', 'sessionId'),
  cwd: textAt(payload, 'cwd'),
  transcript_path: firstText(payload, 'transcript_path', 'transcriptPath'),
});

export const sessionOrHelper: Adapter['context'] = (payload) => ({
  ...session(payload),
  helper_id: textAt(payload, 'agent_id'),
  helper_type: textAt(payload, 'agent_type'),
});

/** Undefined unless the payload is about this tool, which does nothing but ask. */
export function question(tool: string, payload: unknown): Report | undefined {
  if (textAt(payload, 'tool_name') !== tool) return undefined;
  return { event: 'blocked', kind: 'question', text: firstText(payload, 'tool_input.questions.0.question') };
}

/** Like "Bash: npm test". */
export function permission(payload: unknown): Report {
  const subject = firstText(valueAt(payload, 'tool_input'), 'command', 'file_path', 'url', 'description');
  const text = [textAt(payload, 'tool_name'), subject].filter(Boolean).join(': ');
  return { event: 'blocked', kind: 'permission', text };
}

/** Most notifications ask nothing, such as `idle_prompt` after a turn. */
export function notification(payload: unknown): Report[] {
  const type = textAt(payload, 'notification_type') ?? '';
  const text = textAt(payload, 'message');
  if (type === 'permission_prompt') return [{ event: 'blocked', kind: 'permission', text }];
  return /^elicitation_.*dialog$/.test(type) ? [{ event: 'blocked', kind: 'question', text }] : [];
}

/** For an agent whose notice of a permission comes after the request itself, and says less. */
export const lateNotification = (payload: unknown): Report[] =>
  notification(payload).map((each) => ({ ...each, reminder: each.kind === 'permission' }));
