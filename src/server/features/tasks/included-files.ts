import { constants, existsSync } from 'node:fs';
import { copyFile, lstat, mkdir, mkdtemp, readlink, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { readTextFile, resolveLinks } from '../../../base/files/text-file.ts';
import { errnoOf, messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { Git } from '../../host/git/run.ts';
import { GIT_TIMEOUT_MS, gitOutput, outputOf } from '../worktrees/repo.ts';

/* The ignored files, such as `.env`, that `.worktreeinclude` asks to have copied into each task. */

/** Fewer than Node has threads for files, so that saving does not wait behind a large copy. */
const COPIES_AT_ONCE = 2;

const namesIn = (output: string): string[] => output.split('\0').filter(Boolean);

async function ignoredAmong(git: Git, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  // The prefix keeps a name that starts with a colon from being read as pathspec magic.
  const input = Buffer.from(names.map((name) => `./${name}\0`).join(''));
  const args = ['-c', 'core.fsmonitor=', 'check-ignore', '--no-index', '--stdin', '-z'];
  const result = await git.runAsUser(args, { input, timeout: GIT_TIMEOUT_MS });
  return result.exitCode === 1 ? [] : namesIn(outputOf('check-ignore', result)).map((name) => name.slice(2));
}

/** Undefined without the file. It throws if that cannot be read. */
export function includePatterns(main: string): string | undefined {
  const path = join(main, '.worktreeinclude');
  try {
    return readTextFile(path)?.text.replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new ProgramaError('invalid_state', `${path}: ${messageOf(error)}`, { path });
  }
}

export async function includedFiles(main: string, patterns: string | undefined): Promise<string[]> {
  if (!patterns) return [];
  const git = await Git.open(main);
  const folder = await mkdtemp(join(tmpdir(), 'programa-include-'));
  try {
    const file = join(folder, 'patterns');
    await writeFile(file, patterns);
    const matching = namesIn(
      await gitOutput(git, 'ls-files', ['--others', '--ignored', '-z', `--exclude-from=${file}`]),
    );
    // A name that ends in a slash is another repository.
    return await ignoredAmong(
      git,
      matching.filter((name) => !name.endsWith('/')),
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** False if something is there already. */
async function copyOne(from: string, to: string): Promise<boolean> {
  try {
    if ((await lstat(from)).isSymbolicLink()) await symlink(await readlink(from), to);
    else await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    return true;
  } catch (error) {
    if (errnoOf(error) === 'EEXIST' || !existsSync(from)) return false;
    throw new ProgramaError('unavailable', `cannot copy ${from}: ${messageOf(error)}`, { path: from });
  }
}

/** It overwrites nothing, and writes through no link. Returns warnings. */
export async function copyIncluded(main: string, path: string, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const folders = new Map<string, Promise<boolean>>();
  const makeFolder = async (folder: string): Promise<boolean> =>
    resolveLinks(folder).target === folder &&
    mkdir(folder, { recursive: true }).then(
      () => true,
      () => false,
    );
  const copied: string[] = [];
  const limit = pLimit(COPIES_AT_ONCE);
  const copy = async (name: string): Promise<void> => {
    const folder = dirname(join(path, name));
    if (!folders.has(folder)) folders.set(folder, makeFolder(folder));
    if ((await folders.get(folder)) && (await copyOne(join(main, name), join(path, name)))) copied.push(name);
  };
  // Every copy has ended before a failure takes the worktree back.
  const failure = (await Promise.allSettled(names.map((name) => limit(copy, name)))).find(
    (outcome) => outcome.status === 'rejected',
  );
  if (failure) throw failure.reason;

  // A secret that this branch does not ignore would be committed with the agent's work.
  const ignored = new Set(await ignoredAmong(await Git.open(path), copied));
  const exposed = copied.filter((name) => !ignored.has(name));
  for (const name of exposed) await rm(join(path, name));
  const others = exposed.length > 1 ? ` and ${exposed.length - 1} more` : '';
  return exposed.length > 0 ? [`Not copied, since this branch does not ignore it: ${exposed[0]}${others}`] : [];
}
