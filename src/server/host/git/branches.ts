import type { Git } from './run.ts';

const USUAL_NAMES = ['main', 'master'];

/** Undefined if the text names no commit. */
export async function commitOf(git: Git, revision: string): Promise<string | undefined> {
  const { exitCode, stdout } = await git.run('rev-parse', ['--verify', '--end-of-options', `${revision}^{commit}`]);
  return exitCode === 0 && /^[0-9a-f]+$/.test(stdout) ? stdout : undefined;
}

/**
 * The full names of the branches that work starts from and is merged into, local ones first. They are what each
 * remote's HEAD points at, `init.defaultBranch`, main and master, here and on every remote. A repository with none of
 * these goes by the HEAD of its main checkout.
 */
export async function defaultBranches(git: Git): Promise<string[]> {
  const existing = async (refs: string[], format: string): Promise<string[]> =>
    refs.length === 0 ? [] : (await git.run('for-each-ref', [`--format=${format}`, ...refs])).stdout.split('\n');
  const remotes = git.remotes.map((remote) => `refs/remotes/${remote}/`);
  const heads = await existing(
    remotes.map((prefix) => `${prefix}HEAD`),
    '%(symref)',
  );
  const names = [
    ...heads.flatMap((head) => remotes.filter((each) => head.startsWith(each)).map((each) => head.slice(each.length))),
    ...[git.setting('init.defaultbranch') ?? []].flat(),
    ...USUAL_NAMES,
  ];
  const wanted = [...new Set(['refs/heads/', ...remotes].flatMap((prefix) => names.map((name) => prefix + name)))];
  const found = await existing(wanted, '%(refname)');
  const defaults = wanted.filter((ref) => found.includes(ref));
  if (defaults.length > 0) return defaults;
  const { exitCode, stdout } = await git.run('symbolic-ref', ['--quiet', 'main-worktree/HEAD']);
  return exitCode === 0 && (await commitOf(git, stdout)) ? [stdout] : [];
}
