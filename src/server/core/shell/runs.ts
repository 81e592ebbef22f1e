import { ProgramaError } from '../../../protocol/errors.ts';
import { withDeadline } from '../../host/deadline.ts';
import type { Foreground } from '../../host/process-table.ts';
import type { CommandOutput, CommandRecord } from './command-log.ts';
import { enterLine, PromptWait, takesPaste } from './readiness.ts';
import { Run } from './run.ts';
import type { ShellTerminal } from './shell.ts';

/** A shell that has not started on a typed line by now never will: something else has read it. */
const START_TIMEOUT_MS = 15_000;
const PROMPT_TIMEOUT_MS = 60_000;

export interface RunRequest {
  command: string;
  timeoutMs: number;
  lines: number;
}

export type RunResult = CommandOutput & { record: CommandRecord };

/** The runs of one terminal. They take turns, in the order that they were asked for. */
export class Runs {
  /** Set while the command that a terminal was opened with waits to be typed. */
  firstCommand: Promise<void> | undefined;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly terminal: ShellTerminal) {}

  /** It takes its turn once `earlierInput` has been sent. */
  async run(request: RunRequest, earlierInput: Promise<void>, callerSignal: AbortSignal): Promise<RunResult> {
    const earlier = Promise.all([this.lastTurn, earlierInput]);
    const result = withDeadline(request.timeoutMs, callerSignal, async (signal, aborted) => {
      let wait: PromptWait | undefined;
      let run: Run | undefined;
      try {
        await Promise.race([earlier, aborted]);
        wait = new PromptWait(this.terminal);
        const outcome = wait.whenReady(signal, (shell) => {
          run = new Run(this.terminal, request.command, shell);
          return this.follow(run, request.lines, aborted, wait as PromptWait);
        });
        return await outcome;
      } catch (error) {
        if (!signal.aborted || callerSignal.aborted) throw error;
        throw wait?.obstacle ? wait.refusal(wait.obstacle.reason) : this.timeout(request, run?.record);
      } finally {
        // Without its file, the line does nothing if the shell comes to it after all.
        if (run && !run.record) run.end(null);
        if (run) run.onEnd = () => {};
        if (run) this.terminal.vt.history.keepFrom = Number.POSITIVE_INFINITY;
      }
    });
    this.lastTurn = Promise.allSettled([earlier, result]).then(() => {});
    return result;
  }

  /** Types a command as a person would, once the shell has started: start-up files may read or discard earlier keys. */
  typeAtPrompt(command: string | ((shell: Foreground) => string)): Promise<void> {
    const { terminal } = this;
    const typed = this.lastTurn.then(() =>
      new PromptWait(terminal).whenReady(AbortSignal.timeout(PROMPT_TIMEOUT_MS), (shell) =>
        enterLine(
          terminal,
          typeof command === 'string' ? command : command(shell),
          takesPaste(terminal, shell.command),
        ),
      ),
    );
    const over = (): void => {
      this.firstCommand = undefined;
    };
    this.lastTurn = this.firstCommand = typed.then(over, over);
    return typed;
  }

  private follow(run: Run, lines: number, aborted: Promise<never>, wait: PromptWait): Promise<RunResult> {
    const { shell, vt } = this.terminal;
    let timer: NodeJS.Timeout | undefined;
    const ended = new Promise<RunResult>((resolve, reject) => {
      const notTaken = (): void => reject(wait.refusal('its shell did not take the command, which was not run'));
      timer = setTimeout(notTaken, START_TIMEOUT_MS);
      run.onStart = () => {
        clearTimeout(timer);
        vt.history.keepFrom = vt.marks.cursorLineId;
      };
      run.onEnd = () =>
        run.record ? resolve({ record: run.record, ...shell.log.outputOf(run.record, lines) }) : notTaken();
      shell.activeRuns.push(run);
      run.type();
    });
    return Promise.race([ended, aborted]).finally(() => clearTimeout(timer));
  }

  private timeout({ timeoutMs, lines }: RunRequest, record: CommandRecord | undefined): ProgramaError {
    const { shell, surface } = this.terminal;
    const message = record
      ? `command ${record.id} is still running in ${surface.ref} after ${timeoutMs} ms`
      : `${surface.ref} was not ready within ${timeoutMs} ms, so the command was not run`;
    const output = record ? shell.log.outputOf(record, lines) : { output: '', truncated: false };
    return new ProgramaError('timeout', message, { timeout_ms: timeoutMs, command_id: record?.id ?? null, ...output });
  }
}
