import type { BigIntStats } from 'node:fs';
import { lstat, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errnoOf } from '../../protocol/errors.ts';
import type { RawPath, WorkTree } from '../git/work-tree.ts';

/** Undefined if nothing is there. A link is not followed. */
export async function look(tree: WorkTree, path: RawPath): Promise<BigIntStats | undefined> {
  try {
    return await lstat(tree.pathTo(path), { bigint: true });
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** It changes whenever the file does. */
export const stampOf = ({ ino, size, mode, mtimeNs, ctimeNs }: BigIntStats): string =>
  [ino, size, mode, mtimeNs, ctimeNs].join(' ');

/** The folders that lead to a path, outermost first. */
export const foldersOf = (path: RawPath): RawPath[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

export const isWithin = (paths: Set<RawPath>, path: RawPath): boolean =>
  paths.has(path) || foldersOf(path).some((folder) => paths.has(folder));

/** `file` stands for links too, and for all else that is not a folder. */
export type Occupant = 'nothing' | 'folder' | 'repository' | 'file';

export async function occupantOf(tree: WorkTree, path: RawPath): Promise<Occupant> {
  const stats = await look(tree, path);
  if (!stats) return 'nothing';
  if (!stats.isDirectory()) return 'file';
  return (await look(tree, `${path}/.git`)) ? 'repository' : 'folder';
}

/** The first thing on the way to a path that is not a plain folder. `known` remembers answers between calls. */
export async function obstacleTo(
  tree: WorkTree,
  path: RawPath,
  known = new Map<RawPath, Promise<Occupant>>(),
): Promise<{ path: RawPath; occupant: Occupant } | undefined> {
  for (const folder of foldersOf(path)) {
    const asked = known.get(folder) ?? occupantOf(tree, folder);
    known.set(folder, asked);
    const occupant = await asked;
    if (occupant !== 'folder') return { path: folder, occupant };
  }
  return undefined;
}

export async function withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'programa-checkpoint-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
