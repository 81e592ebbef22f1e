import type { SurfaceAgent } from '../../model/agents.ts';
import type { AgentInput } from './prompt/input.ts';

/** A terminal's tracker, as the parts that it holds see it. */
export interface Tracked {
  readonly data: SurfaceAgent;
  readonly input: AgentInput;
  readonly hasJustBeenInterrupted: boolean;
  readonly wasInterrupted: boolean;
  update(options?: { quietly?: boolean }): void;
  setDetected(detected: SurfaceAgent['detected']): void;
  checkLife(): void;
}
