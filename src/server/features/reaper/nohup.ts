import { basename } from 'node:path';
import { isShellName } from '../../core/shell/shell-process.ts';
import type { ProcessDetails } from '../../host/process-table.ts';

const NOHUP = /\bnohup\b/;
/** These take SIGHUP back to its default as they start. */
const RESETS_SIGNALS = /^(node|nodejs|bun|deno|electron)[\d.-]*$/i;
/** A shell with its whole script on its command line. */
const SHELL_WITH_SCRIPT = /^\S*sh (-\w+ )*-\w*c /;

export interface Origin {
  /** Undefined for an orphan, and for a child of the agent, whose command line may hold a prompt. */
  parent: ProcessDetails | undefined;
  agent: ProcessDetails | undefined;
}

const programOf = ({ executable = '' }: ProcessDetails): string => basename(executable);

/**
 * For a process that does not ignore SIGHUP now. `nohup` leaves only that signal behind it, and Node undoes even that,
 * so such a program counts as under `nohup` unless something shows how else it was started.
 */
export function mayBeUnderNohup(name: string, own: ProcessDetails, { parent, agent }: Origin): boolean {
  // bash, zsh and ksh put the command that they ran in `_`. Other parents pass on their own.
  const ranAs = own.variables._ === agent?.variables._ ? '' : basename(own.variables._ ?? '');
  if (ranAs === 'nohup') return true;
  // zsh catches SIGHUP, but like every shell it leaves an ignored one alone.
  if (isShellName(programOf(own))) return false;
  const mayHideIt = own.hangUp !== 'default' || !own.executable || RESETS_SIGNALS.test(programOf(own));
  if (!mayHideIt) return false;
  if (ranAs && [name, ...own.commandLine.split(' ', 2)].some((word) => basename(word) === ranAs)) return false;
  if (parent && NOHUP.test(parent.commandLine)) return true;
  if (parent && (SHELL_WITH_SCRIPT.test(parent.commandLine) || !isShellName(programOf(parent)))) return false;
  // As with an MCP server. A job in the background reads /dev/null.
  return !own.readsPipe;
}
