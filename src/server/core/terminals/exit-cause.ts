import type { ExitCode } from '../../../protocol/exit-code.ts';
import type { Terminal } from './terminal.ts';

/** `asked`: by keys. `killed`: it seems so, as in a shutdown. `finished`: by itself, as far as can be told. */
export type ExitCause = 'asked' | 'finished' | 'killed';

/** What a program that passes on SIGHUP or SIGTERM exits with. */
const SIGNAL_CODES: ExitCode[] = [129, 143];
const ENDS_THE_SHELL = /\b(exit|logout|exec|bye)\b/;
/** A command that ends the shell sooner than this is an `exit` by another name. */
const ALIAS_MS = 300;

/** Many programs answer a signal by exiting, and an adopted one has no status at all. So this goes by circumstances. */
export function causeOfExit({ shell, surface }: Terminal, code: ExitCode, bySignal: boolean): ExitCause {
  const last = shell.log.records.at(-1);
  const wasInterrupted =
    last?.endedAt === null && Date.now() - last.startedAt > ALIAS_MS && !ENDS_THE_SHELL.test(last.command ?? '');
  const isShell = !surface.launch.argv && !surface.launch.command;
  if (bySignal || wasInterrupted || (!isShell && SIGNAL_CODES.includes(code))) return 'killed';
  if (shell.wasJustTypedTo) return 'asked';
  const hadNoReason = shell.state === 'promptIdle' || (isShell && code !== 0);
  return hadNoReason || code === 'unknown' ? 'killed' : 'finished';
}
