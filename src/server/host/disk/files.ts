import { lstat, type Stats } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RawPath, WorkTree } from '../git/work-tree.ts';

/** Folders that a build or an install makes again. */
export const BUILD_FOLDERS: ReadonlySet<string> = new Set(
  `node_modules build dist target .venv venv __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .next .nuxt .turbo
  .svelte-kit .parcel-cache .gradle .build .dart_tool .zig-cache zig-out _build DerivedData Pods coverage`.split(/\s+/),
);

/** The innermost one that a path is in, with its slash. As git prints it, a folder's own path ends in a slash. */
export function buildFolderOf(path: string): string | undefined {
  const folders = path.split('/').slice(0, -1);
  const index = folders.findLastIndex((name) => BUILD_FOLDERS.has(name));
  return index < 0 ? undefined : `${folders.slice(0, index + 1).join('/')}/`;
}

/** Undefined if nothing is there. A link is not followed. It runs for every file, and a callback costs the least. */
export function look(tree: WorkTree, path: RawPath): Promise<Stats | undefined> {
  return new Promise((resolve, reject) =>
    lstat(tree.pathTo(path), (error, stats) => {
      if (error && error.code !== 'ENOENT' && error.code !== 'ENOTDIR') reject(error);
      else resolve(stats);
    }),
  );
}

/** It changes whenever the file does. */
export const stampOf = ({ ino, size, mode, mtimeMs, ctimeMs }: Stats): string =>
  [ino, size, mode, mtimeMs, ctimeMs].join(' ');

/** The folders that lead to a path, outermost first. */
export const foldersOf = (path: RawPath): RawPath[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));

export const isWithin = (paths: Set<RawPath>, path: RawPath): boolean =>
  paths.has(path) || foldersOf(path).some((folder) => paths.has(folder));

/** `file` stands for links too, and for all else that is not a folder. */
type Occupant = 'nothing' | 'folder' | 'repository' | 'file';

export async function occupantOf(tree: WorkTree, path: RawPath): Promise<Occupant> {
  const stats = await look(tree, path);
  if (!stats) return 'nothing';
  if (!stats.isDirectory()) return 'file';
  return (await look(tree, `${path}/.git`)) ? 'repository' : 'folder';
}

interface Obstacle {
  path: RawPath;
  occupant: Occupant;
}

export type Obstacles = Map<RawPath, Promise<Obstacle | undefined>>;

/** The first thing on the way to a path that is not a plain folder. `known` remembers answers between calls. */
export function obstacleTo(tree: WorkTree, path: RawPath, known: Obstacles = new Map()): Promise<Obstacle | undefined> {
  const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
  const find = async (): Promise<Obstacle | undefined> => {
    if (!folder) return undefined;
    const outer = await obstacleTo(tree, folder, known);
    if (outer) return outer;
    const occupant = await occupantOf(tree, folder);
    return occupant === 'folder' ? undefined : { path: folder, occupant };
  };
  const obstacle = known.get(folder) ?? find();
  known.set(folder, obstacle);
  return obstacle;
}

export async function withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'programa-checkpoint-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
