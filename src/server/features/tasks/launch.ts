import { basename } from 'node:path';
import { AGENTS, agentOf } from '../../../agents/index.ts';
import { findExecutable } from '../../../base/files/executables.ts';
import { quote } from '../../../base/quote.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Settings } from '../../../protocol/settings.ts';
import { panePath } from '../../core/terminals/environment.ts';

/* Which agents a task can have, and the line that starts one. */

const PROMPT = '{prompt}';
const PROMPT_VARIABLE = 'PROGRAMA_PROMPT';

export interface AgentCommand {
  name: string;
  /** With `{prompt}` where the prompt goes. */
  argv: string[];
}

const isInstalled = (program: string, settings: Settings): boolean =>
  findExecutable(program, panePath(settings), '/') !== undefined;

/** Those on PATH, then the person's own. */
export function agentNames(settings: Settings): string[] {
  const found = AGENTS.filter(({ command }) => isInstalled(command, settings)).map(({ id }) => id);
  return [...new Set([...found, ...Object.keys(settings['agents.commands'])])];
}

function commandNamed(name: string, { 'agents.commands': own }: Settings): AgentCommand | undefined {
  const ownName = [name, agentOf(name)?.id].find((each) => each && Object.hasOwn(own, each));
  if (ownName) return { name: ownName, argv: own[ownName] as string[] };
  const known = agentOf(name);
  return known && { name: known.id, argv: [known.command, ...known.start(PROMPT)] };
}

/** Without a name, it is the first that there is. */
export function agentCommand(given: string | undefined, settings: Settings): AgentCommand {
  const names = agentNames(settings);
  const name = given ?? names[0];
  const offer = names.length > 0 ? `There are: ${names.join(', ')}` : 'Install one, or add yours to agents.commands';
  if (!name) throw new ProgramaError('unavailable', `no coding agent was found on PATH. ${offer}`);
  const command = commandNamed(name, settings);
  if (!command) throw new ProgramaError('invalid_params', `no such agent: ${name}. ${offer}`, { agent: name });
  const [program = ''] = command.argv;
  // A relative path is looked up in the worktree, which is not there yet.
  if (/^[^/~].*\//.test(program) || isInstalled(program, settings)) return command;
  throw new ProgramaError('unavailable', `no such program: ${program}. ${offer}`, { program });
}

/** An agent must not take the prompt for an option, or a lone word such as "update" for one of its own commands. */
function guarded(prompt: string, { argv }: AgentCommand): string {
  if (!AGENTS.some(({ command }) => command === basename(argv[0] ?? ''))) return prompt;
  const at = argv.indexOf(PROMPT);
  if (prompt.startsWith('-') && at >= 0 && !argv.slice(0, at).includes('--')) return ` ${prompt}`;
  return /^[a-z-]+$/.test(prompt) ? `${prompt} ` : prompt;
}

/** The line names a variable, so no shell reads the prompt, and the person can run the line again from the history. */
export function launchOf(command: AgentCommand, prompt: string): { line: string; env: Record<string, string> } {
  const words = prompt ? command.argv : command.argv.filter((word) => !word.includes(PROMPT));
  const spell = (word: string): string =>
    word
      .split(PROMPT)
      .map((part) => part && quote(part))
      .join(`"$${PROMPT_VARIABLE}"`) || "''";
  const line = words.map((word, index) =>
    index === 0 && word.startsWith('~/') ? `~${quote(word.slice(1))}` : spell(word),
  );
  return { line: line.join(' '), env: prompt ? { [PROMPT_VARIABLE]: guarded(prompt, command) } : {} };
}
