/* What a subscriber is sent. The package exports these types. */

export const EVENT_CLASSES = ['agent_state', 'output', 'workspace_lifecycle', 'tree'] as const;

export type EventClass = (typeof EVENT_CLASSES)[number];

/** An event, before it is given its time. */
export type EventBody =
  | {
      event: 'agent_state';
      workspace_id: string;
      surface_id: string;
      state: 'working' | 'blocked' | 'idle' | null;
      source: 'hooks' | 'inferred' | 'program' | null;
      program_status?: object | null;
    }
  | { event: 'output'; workspace_id: string; surface_id: string; text: string; truncated?: boolean }
  | { event: 'workspace_lifecycle'; kind: 'created' | 'closed' | 'renamed'; workspace_id: string; title: string }
  | { event: 'tree' };

/** `ts` is Unix seconds. `dropped` counts the events that were lost because the subscriber did not read. */
export type ServerEvent = (EventBody & { ts: number }) | { event: 'dropped'; count: number };
