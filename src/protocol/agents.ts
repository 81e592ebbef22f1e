import type { Provider } from '../agents/index.ts';

export const AGENT_EVENT_TYPES = [
  ...['session.started', 'session.exited', 'turn.started', 'turn.completed', 'turn.aborted'],
  ...['item.started', 'item.completed', 'request.opened', 'request.resolved'],
  ...['user-input.requested', 'user-input.resolved'],
] as const;

export type AgentEventType = (typeof AGENT_EVENT_TYPES)[number];
export type AgentState = 'working' | 'blocked' | 'idle' | 'done' | 'error';
export type BlockKind = 'permission' | 'question' | 'auth';
export type AgentSource = 'hooks' | 'inferred' | 'program';
export type HelperState = 'idle' | 'working' | 'blocked' | 'completed' | 'failed' | 'cancelled';

/* What attached clients are told. Texts are single lines with no control characters; times are Unix seconds. */

export interface AgentView {
  /** For its logo. Null for any other program that reports a state. */
  provider: Provider | null;
  /** Like "Claude Code". */
  name: string | null;
  /** Null while the agent is recognised and its state is not. */
  state: AgentState | null;
  /** With `blocked`, if known. */
  kind: BlockKind | null;
  /** When it entered this state. */
  since: number;
  /** Working or blocked, with no word for ten minutes. */
  stale: boolean;
  /** What it asks, or what it ended with. */
  message: string | null;
  /** With `blocked`: the start of what it asks, such as the command to allow. */
  question?: string;
  /** From 0 to 1. */
  progress: number | null;
}

/** An agent that needs input, or that has finished and has not been looked at since. */
export interface WaitingAgentView {
  windowId: string;
  workspaceId: string;
  surfaceId: string;
  state: AgentState;
  since: number;
}

export interface ChoiceView {
  label: string;
  detail?: string;
  /** It takes the person's own words. */
  isTyped?: boolean;
}

export interface QuestionView {
  /** All of it, as the agent wrote it: it may have many lines, and any character. */
  text: string;
  /** Null if it can be answered only in its terminal. Then it has no choices. */
  id: string | null;
  choices: ChoiceView[];
}

export interface HelperView {
  id: string;
  surfaceId: string | null;
  state: HelperState;
  task: string | null;
  /** Its agent type. */
  role: string | null;
  /** Markdown, of many lines. */
  report: string | null;
  /** From 0 to 1. */
  progress: number | null;
  startedAt: number;
  endedAt: number | null;
}
