import { ProgramaError } from '../../../protocol/errors.ts';
import { Git, type GitCommand, type GitOptions } from './run.ts';

/** A path below the root, with one character for each byte, since a file's name need not be UTF-8. */
export type RawPath = string;

export const readablePath = (path: RawPath): string => Buffer.from(path, 'latin1').toString();

export const rawPath = (path: string): RawPath => Buffer.from(path).toString('latin1');

/** As git reads a path that may hold any byte. */
export const quotedPath = (path: RawPath): string =>
  `"${path.replace(/[^\w ./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;

export const asInput = (lines: string[]): Buffer => Buffer.from(lines.map((line) => `${line}\n`).join(''));

const TIMEOUT_MS = 120_000;

interface Options extends GitOptions {
  /** Output that fills `maxBuffer` is returned as far as it goes. */
  mayBeCut?: boolean;
}

/** Git and the files of one work tree, for jobs in which any failure of git ends the job. Its output is raw. */
export class WorkTree {
  readonly root: string;

  constructor(readonly git: Git) {
    this.root = git.directory;
  }

  static async open(root: string, place?: Record<string, string>): Promise<WorkTree> {
    return new WorkTree(await Git.open(root, place));
  }

  pathTo(path: RawPath): Buffer {
    return Buffer.concat([Buffer.from(`${this.root}/`), Buffer.from(path, 'latin1')]);
  }

  async run(command: GitCommand, args: string[], { mayBeCut, ...options }: Options = {}): Promise<string> {
    // Else `core.worktree` could make git speak of another folder than the one whose files we change.
    const env = { ...options.env, GIT_WORK_TREE: this.root, GIT_NO_REPLACE_OBJECTS: '1' };
    const result = await this.git.run(command, args, { timeout: TIMEOUT_MS, encoding: 'latin1', ...options, env });
    const isCut = result.stdout.length + 1 >= (options.maxBuffer ?? Number.POSITIVE_INFINITY);
    if (result.exitCode === 0 || (mayBeCut && isCut)) return result.stdout;
    const why = readablePath(result.stderr).trim().split('\n').at(-1) || 'it took too long, or printed too much';
    throw new ProgramaError('unavailable', `git ${command} failed: ${why}`);
  }

  /** For a command that takes `-z`. */
  async records(command: GitCommand, args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(command, ['-z', ...args], options)).split('\0').slice(0, -1);
  }
}
