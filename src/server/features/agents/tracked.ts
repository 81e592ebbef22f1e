import type { SurfaceAgent } from '../../model/agents.ts';
import type { Reading } from './detection/classify.ts';
import type { AgentInput } from './prompt/input.ts';

/** A terminal's tracker, as the parts that it holds see it. */
export interface Tracked {
  readonly data: SurfaceAgent;
  readonly input: AgentInput;
  /** Its `look` says whether the agent's input box is in view, and where. */
  readonly screen: { look(): Promise<Reading & { knowsBox: boolean }> };
  readonly hasJustBeenInterrupted: boolean;
  readonly wasInterrupted: boolean;
  update(options?: { quietly?: boolean }): void;
  setDetected(detected: SurfaceAgent['detected']): void;
  checkLife(): void;
}
