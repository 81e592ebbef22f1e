import { lstat, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import * as z from 'zod';
import { errnoOf, ProgramaError } from '../../../protocol/errors.ts';
import { locateRepository } from '../../host/git/locate.ts';

/* What is remembered of a work tree's reviews. It is in the work tree's git directory, so it goes when that does. */

const FOLDER = 'programa-review';
const VERSION = 1;

/** A JSON file that holds a list. */
export interface Note<Item> {
  name: string;
  item(): z.ZodType<Item>;
}

const note = <Item>(name: string, item: () => z.ZodType<Item>): Note<Item> => ({ name, item });
export type ItemOf<Kind> = Kind extends Note<infer Item> ? Item : never;

/** The ids of diffs of files. A file that changes has another, and so loses its mark. */
export const VIEWED = note('viewed.json', () => z.string());

/** Each turned the lines `before` into `after`, from `line` on. Null is no file. */
export const DISCARDS = note('discards.json', () =>
  z.object({
    id: z.string(),
    path: z.string(),
    line: z.int(),
    before: z.string().nullable(),
    after: z.string().nullable(),
    permissions: z.int(),
  }),
);

/** At most one. `files` pairs each path with the id of its diff. */
export const LAST_REVIEW = note('last.json', () =>
  z.object({ time: z.int(), tree: z.string().regex(/^\w+$/), files: z.array(z.tuple([z.string(), z.string()])) }),
);

const queues = new Map<string, LimitFunction>();

export const allWritten = (): Promise<unknown> => Promise.all([...queues.values()].map((queue) => queue(() => {})));

export class Notes {
  constructor(readonly folder: string) {}

  /** A damaged file counts as empty. */
  async read<Item>({ name, item }: Note<Item>): Promise<Item[]> {
    return z.array(item()).safeParse((await this.load(name))?.items).data ?? [];
  }

  async write<Item>({ name }: Note<Item>, items: Item[]): Promise<void> {
    const path = join(this.folder, name);
    if (((await this.load(name))?.version ?? VERSION) > VERSION) {
      throw new ProgramaError('unavailable', `${path} is from a later release of programa`);
    }
    await this.create();
    await rm(`${path}.new`, { force: true });
    await writeFile(`${path}.new`, JSON.stringify({ version: VERSION, items }), { flag: 'wx', flush: true });
    await rename(`${path}.new`, path);
  }

  async create(): Promise<void> {
    await mkdir(this.folder, { mode: 0o700 }).catch((error: unknown) => {
      if (errnoOf(error) !== 'EEXIST') throw error;
    });
    // An unpacked archive can bring a link of that name.
    if (!(await lstat(this.folder)).isDirectory()) {
      throw new ProgramaError('unavailable', `${this.folder} was not made by programa`);
    }
  }

  private async load(name: string): Promise<{ version?: number; items?: unknown } | undefined> {
    const path = join(this.folder, name);
    try {
      return (await lstat(path)).isFile() ? JSON.parse(await readFile(path, 'utf8')) : undefined;
    } catch {
      return undefined;
    }
  }
}

/** One job at a time for each work tree. */
export function withNotes<Result>(root: string, work: (notes: Notes) => Promise<Result>): Promise<Result> {
  const queue = queues.get(root) ?? pLimit(1);
  queues.set(root, queue);
  return queue(async () => {
    const paths = await locateRepository(root);
    if (paths?.root !== root) throw new ProgramaError('unavailable', `${root} is no longer a git work tree`);
    return work(new Notes(join(paths.gitDirectory, FOLDER)));
  });
}

/** Empty once the work tree has gone. */
export const read = <Item>(root: string, kind: Note<Item>): Promise<Item[]> =>
  withNotes(root, (notes) => notes.read(kind)).catch(() => []);

export function update<Item>(root: string, kind: Note<Item>, change: (items: Item[]) => Item[]): Promise<Item[]> {
  return withNotes(root, async (notes) => {
    const items = change(await notes.read(kind));
    await notes.write(kind, items);
    return items;
  });
}
