import { knownCode } from '../../../protocol/exit-code.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { surfaceIds } from '../results/ids.ts';
import type { Terminal } from '../terminals/terminal.ts';

export type WaitParams = ParsedParamsOf<'surface.wait'>;

export type ConditionName = 'pattern' | 'exit' | 'agent_state' | 'program_state';

/** `waited` is false if the condition held when the request came. The rest is what the condition adds to the result. */
export type Outcome = Omit<ResultOf<'surface.wait'>, keyof ReturnType<typeof surfaceIds> | 'condition'>;

/** One caller's wait, as its condition sees it. Only the first call of `succeed` or `fail` counts. */
export interface Wait {
  terminal: Terminal;
  params: WaitParams;
  /** Aborts when the wait is over, however it ended. */
  signal: AbortSignal;
  succeed(outcome: Outcome): void;
  fail(error: unknown): void;
}

export interface Watch {
  stop(): void;
  /** For a condition that is checked late. Before a wait times out or its surface closes, this checks what is left. */
  catchUp?(): Promise<void>;
}

/** Looks at the present and starts listening in one step, so that no change falls between the two. */
export type Condition = (wait: Wait) => Watch;

export const exitCondition: Condition = ({ terminal, succeed }) => {
  const { surface, hooks } = terminal;
  const onExit = (): void => succeed({ waited: true, exit_code: knownCode(surface.exitCode) });
  if (!terminal.pty) succeed({ waited: false, exit_code: knownCode(surface.exitCode) });
  hooks.on('exit', onExit);
  return { stop: () => hooks.off('exit', onExit) };
};
