import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ProgramaError } from '../../../protocol/errors.ts';
import { locateRepository } from '../../host/git/locate.ts';
import { asInput, quotedPath, type RawPath, rawPath, WorkTree } from '../../host/git/work-tree.ts';

export const STORE_FOLDER = 'programa-checkpoints';
const MAX_PACKS = 20;

/**
 * A bare repository inside a work tree's git directory, which holds its checkpoints. Nothing that is done to the real
 * repository, such as a push or a `gc`, reaches it.
 */
export class Store {
  private constructor(
    /** The real repository. */
    readonly tree: WorkTree,
    /** The same files, with this as their repository. */
    readonly own: WorkTree,
    private readonly folder: string,
    private readonly objectFormat: string,
    /** Lets git read the real repository's objects too. */
    private readonly borrowing: Record<string, string>,
  ) {}

  /** It creates nothing. */
  static async open(tree: WorkTree): Promise<Store> {
    const paths = await locateRepository(tree.root);
    if (paths?.root !== tree.root) throw new ProgramaError('unavailable', `${tree.root} is no longer a git work tree`);
    const folder = join(paths.gitDirectory, STORE_FOLDER);
    const [own, facts] = await Promise.all([
      WorkTree.open(tree.root, { GIT_DIR: folder }),
      tree.run('rev-parse', ['--show-object-format', '--git-path', 'objects'], { encoding: 'utf8' }),
    ]);
    // An unpacked archive can bring a store of its own, and `gc.recentObjectsHook` names a program.
    if (own.git.repositorySets(/^gc\./)) throw new ProgramaError('unavailable', `${folder} was not made by programa`);
    const [objectFormat = '', ...objects] = facts.split('\n');
    const alternate = quotedPath(rawPath(resolve(tree.root, objects.join('\n'))));
    return new Store(tree, own, folder, objectFormat, { GIT_ALTERNATE_OBJECT_DIRECTORIES: alternate });
  }

  get exists(): boolean {
    return ['HEAD', 'objects'].every((name) => existsSync(join(this.folder, name)));
  }

  async create(): Promise<void> {
    if (this.exists) return;
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const { stderr } = await this.tree.git.run('init', [`--object-format=${this.objectFormat}`, this.folder]);
    if (!this.exists) throw new ProgramaError('unavailable', `git init failed: ${stderr.trim()}`);
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true });
  }

  /** The id of each file's bytes. To be quick, `write` passes over what the real repository has: `complete` gets that. */
  async hash(paths: RawPath[], { write }: { write: boolean }): Promise<string[]> {
    const args = [...(write ? ['-w'] : []), '--stdin-paths'];
    const input = asInput(paths.map(quotedPath));
    return (await this.own.run('hash-object', args, { input, env: this.borrowing })).split('\n');
  }

  /** Copies from the real repository those of the objects that are not here. */
  async complete(oids: string[]): Promise<void> {
    const found = await this.own.run('cat-file', ['--batch-check=%(objectname)', '--buffer'], { input: asInput(oids) });
    const missing = found.match(/^\w+(?= missing$)/gm);
    if (missing) await this.copy(missing, []);
  }

  /** Copies commits from the real repository, with their files. */
  copyCommits(oids: string[]): Promise<void> {
    return this.copy(oids, ['--revs']);
  }

  /** Frees what no checkpoint holds. The newest objects stay, since another server may be about to use them. */
  async tidy(): Promise<void> {
    const packs = (await readdir(join(this.folder, 'objects/pack'))).filter((name) => name.endsWith('.pack'));
    if (packs.length > MAX_PACKS) await this.own.run('repack', ['-a', '-d', '-n', '--no-write-bitmap-index']);
    await this.own.run('prune', ['--expire=1.hour.ago']);
  }

  private async copy(oids: string[], flags: string[]): Promise<void> {
    // With no search for deltas, git copies the compressed bytes as they are.
    const args = [...flags, '--quiet', '--window=0', join(this.folder, 'objects/pack/pack')];
    await this.own.run('pack-objects', args, { input: asInput(oids), env: this.borrowing });
  }
}
