import type { AgentState } from '../../../protocol/agents.ts';
import type { LogView, WorkspaceView } from '../../../protocol/client-events.ts';
import type { Theme } from '../theme.ts';
import { stateLook } from './agent-look.ts';
import type { Span } from './spans.ts';

/** What a row says first. A `state` asks for attention, and is drawn to stand out. */
export interface RowStatus {
  state?: AgentState;
  /** In place of the state's usual name. */
  label?: string;
  /** What follows the state, or stands alone. */
  note: Span[];
  isLog?: boolean;
}

export function logLine({ message, level, source }: LogView, theme: Theme): Span[] {
  const { glyphs } = theme;
  const marks = {
    info: [],
    progress: [{ text: `${glyphs.busy} `, color: theme.accent }],
    success: [{ text: `${glyphs.passed} `, color: theme.success }],
    warning: [{ text: '! ', color: theme.warning, bold: true }],
    error: [{ text: `${glyphs.failed} `, color: theme.danger }],
  };
  return [...marks[level], { text: source ? `${source}: ${message}` : message }];
}

const isActive = ({ agent }: WorkspaceView): boolean => agent?.state === 'working' || agent?.state === 'blocked';

/** The state that marks a row. Finished work has its mark until it has been looked at. */
export function markedState(row: WorkspaceView): AgentState | undefined {
  const { agent, task, unseenFinish } = row;
  if (agent?.state && isActive(row)) return agent.state;
  if (task?.step) return 'working';
  if (task?.problem || agent?.state === 'error') return 'error';
  return unseenFinish ? 'done' : undefined;
}

/** When the status last changed. Null if there is none. */
export function statusTime(row: WorkspaceView): number | null {
  const { agent, notification, statusChangedAt } = row;
  if (!agent?.state) return statusChangedAt;
  return isActive(row) || !notification ? agent.since : Math.max(agent.since, statusChangedAt ?? 0);
}

export function rowStatus(row: WorkspaceView, theme: Theme): RowStatus | undefined {
  const { agent, task, notification, unreadCount, log } = row;
  const state = markedState(row);
  const words = (text: string | null | undefined, isNew: boolean): Span[] =>
    text ? [{ text, color: isNew ? undefined : theme.muted }] : [];
  if (agent && isActive(row)) {
    const note = agent.progress === null ? agent.message : `${Math.round(agent.progress * 100)}%`;
    return { state, note: words(agent.question ?? note, state === 'blocked') };
  }
  const label = task?.step ?? task?.problem;
  if (label) return { state, label, note: [] };
  // A notification without the agent's words says only what the state does.
  const news = state && /^(Finished|Stopped with an error)$/.test(notification ?? '') ? null : notification;
  if (state || news) return { state, note: words(news ?? agent?.message, unreadCount > 0) };
  if (agent?.state) {
    const { mark, label: name } = stateLook(agent.state, theme);
    return { note: words([mark, name, agent.message].filter(Boolean).join(' '), false) };
  }
  return log ? { note: logLine(log, theme), isLog: true } : undefined;
}
