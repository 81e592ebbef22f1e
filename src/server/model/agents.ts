import type { AgentSource, AgentState, BlockKind, HelperState } from '../../protocol/agents.ts';

/* What is stored about agents. The functions that work on it are in `features/agents/`. Times are Unix seconds. */

/** What one source says. */
export interface Claim {
  state: AgentState;
  kind: BlockKind | null;
  message: string | null;
  source: AgentSource;
  updatedAt: number;
  /** With idle: the turn was interrupted. */
  isCutShort?: true;
}

/** A record of OSC 7501. Its title and message are for attached clients only. */
export interface ProgramRecord extends Claim {
  /** Empty for the root. */
  id: string;
  /** Its id as a helper. */
  uuid: string;
  progress: number | null;
  app: string | null;
  title: string | null;
  /** It came with the terminal's token. */
  signed: boolean;
  startedAt: number;
}

/** The agent that reports through hooks. */
export interface AgentSession {
  /** A known agent goes by its short name, such as `claude`. */
  provider: string | null;
  id: string | null;
  /** Where the session started. */
  cwd: string | null;
  transcriptPath: string | null;
  pid: number | null;
  startedAt: number;
  /** It has had a prompt, so there is something to resume. */
  hasTurn: boolean;
  /** The options of its command line that a resume repeats. */
  flags?: string[];
}

export interface AgentStatus extends Claim {
  since: number;
}

export interface SurfaceAgent {
  /** Its programs' `PROGRAMA_STATUS_TOKEN`. */
  token: string;
  session: AgentSession | null;
  /** The agent that a manifest recognised in the foreground. */
  detected: { agent: string; name: string; pid: number; since: number } | null;
  hooks: Claim | null;
  /** A helper's dialog stands in the agent's own terminal, whatever the agent is doing. */
  helperAsks: (Claim & { helperId: string }) | null;
  screen: Claim | null;
  /** The least recently updated first. */
  records: ProgramRecord[];
  /** The claim that won. */
  status: AgentStatus | null;
  /** The agent's last message of its last turn that had one, and when it was learnt. */
  reply?: { text: string; at: number };
}

export function noAgent(token: string): SurfaceAgent {
  const claims = { hooks: null, helperAsks: null, screen: null };
  return { token, session: null, detected: null, ...claims, records: [], status: null };
}

/** A subagent or subtask. Times are Unix seconds. */
export interface Helper {
  id: string;
  parentId: string | null;
  /** The texts of a `program` helper come from OSC 7501, and are for attached clients only. */
  source: 'hooks' | 'program' | 'socket';
  /** What its agent calls it. */
  ownId: string | null;
  host: string;
  session: string | null;
  task: string | null;
  role: string | null;
  summary: string | null;
  state: HelperState;
  /** From 0 to 100. */
  progress: number | null;
  placement: 'runs_with_parent' | 'nested_workspace' | 'separate_worktree';
  /** Null once it has closed. */
  workspaceId: string | null;
  surfaceId: string | null;
  /** The workspace that it was spawned from. */
  parentWorkspaceId: string | null;
  startedAt: number;
  updatedAt: number;
  endedAt: number | null;
}
