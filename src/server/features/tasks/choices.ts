import { join } from 'node:path';
import * as z from 'zod';
import { readTextFile, replaceFile } from '../../../base/files/text-file.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import { dataFolder } from '../../../protocol/paths.ts';
import type { Settings } from '../../../protocol/settings.ts';
import { gitOutput, type Repo } from '../worktrees/repo.ts';
import { agentCommand, agentNames } from './launch.ts';
import { takenNames } from './start.ts';

/* What the form that starts a task offers, and what was last chosen there. */

const format = z.object({
  schemaVersion: z.literal(1),
  agent: z.string().optional(),
  /** By main checkout. Only one that differs from the branch there is kept, so the default follows that branch. */
  bases: z.record(z.string(), z.string()),
});

const file = (): string => join(dataFolder(), 'task-choices.json');

function lastChoices(): z.infer<typeof format> {
  try {
    return format.parse(JSON.parse(readTextFile(file())?.text ?? ''));
  } catch {
    return { schemaVersion: 1, bases: {} };
  }
}

export function remember({ main }: Repo, { agent, base }: ParsedParamsOf<'client.task_chosen'>): void {
  const last = lastChoices();
  const bases = { ...last.bases, [main.path]: base === main.branch ? undefined : base };
  const text = JSON.stringify({ ...last, agent, bases });
  if (text !== JSON.stringify(last)) replaceFile(file(), Buffer.from(`${text}\n`));
}

/** `all`, led by those of `first` that are among them. */
const ledBy = (all: string[], ...first: (string | null | undefined)[]): string[] => [
  ...new Set([...first.filter((each): each is string => all.includes(each as string)), ...all]),
];

export async function choicesFor(repo: Repo, settings: Settings): Promise<ResultOf<'client.task_choices'>> {
  const { path, branch } = repo.main;
  const args = ['--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads'];
  const [listing, taken] = await Promise.all([gitOutput(repo.git, 'for-each-ref', args), takenNames(repo)]);
  if (!listing) throw new ProgramaError('git_command_failed', `${path} has no commit to start from`);
  const agents = agentNames(settings);
  // It throws, and says what to do.
  if (agents.length === 0) agentCommand(undefined, settings);
  const last = lastChoices();
  return {
    repo: path,
    agents: ledBy(agents, last.agent),
    bases: ledBy(listing.split('\n'), last.bases[path], branch),
    taken,
  };
}
