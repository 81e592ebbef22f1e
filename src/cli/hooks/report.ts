import { textAt } from '../../protocol/files/json-value.ts';
import type { ParamsOf } from '../../protocol/methods/index.ts';

/** An event in the server's words, which are the same for every agent. */
export type Report = Omit<ParamsOf<'hook.report'>, 'surface_id' | 'provider'>;

/** Turns one agent's payloads into reports. */
export interface Adapter {
  /** What every event says about its session. */
  context(payload: unknown): Omit<Report, 'event'>;
  /** By the agent's own name for the event. Events that are not here mean nothing to us. */
  events: Record<string, (payload: unknown) => Report | Report[]>;
}

/** The first of these dotted paths that leads to some text. */
export function firstText(payload: unknown, ...paths: string[]): string | undefined {
  return paths.map((path) => textAt(payload, ...path.split('.'))).find(Boolean);
}

/** An event that always means the same, with the text at the first of these paths. */
export function means(event: Report['event'], ...textPaths: string[]): (payload: unknown) => Report {
  return (payload) => ({ event, text: firstText(payload, ...textPaths) });
}
