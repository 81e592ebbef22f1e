import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Measure } from '../../host/disk/walk.ts';
import { type Obstacle, type Users, useOf } from './obstacle.ts';

export interface Cache {
  id: string;
  category: string;
  title: string;
  path: string;
}

const IS_MAC = process.platform === 'darwin';
const USER_CACHES = IS_MAC ? 'Library/Caches' : '.cache';

/** Their tools' default places below the home folder. No variable is read: it could point anywhere, even at `/`. */
const CACHES: Cache[] = [
  { id: 'npm', category: 'javascript', title: 'npm', path: '.npm/_cacache' },
  { id: 'yarn', category: 'javascript', title: 'Yarn', path: `${USER_CACHES}/${IS_MAC ? 'Yarn' : 'yarn'}` },
  { id: 'pip', category: 'python', title: 'pip', path: `${USER_CACHES}/pip` },
  { id: 'uv', category: 'python', title: 'uv', path: '.cache/uv' },
  { id: 'cargo', category: 'rust', title: 'Cargo registry', path: '.cargo/registry/cache' },
  { id: 'go', category: 'go', title: 'Go builds', path: `${USER_CACHES}/go-build` },
  { id: 'gradle', category: 'java', title: 'Gradle', path: '.gradle/caches' },
  { id: 'homebrew', category: 'homebrew', title: 'Homebrew', path: `${USER_CACHES}/Homebrew` },
  { id: 'xcode', category: 'xcode', title: 'Xcode DerivedData', path: 'Library/Developer/Xcode/DerivedData' },
];

export async function findCaches(): Promise<Cache[]> {
  const home = await realpath(homedir());
  const found: Cache[] = [];
  for (const cache of CACHES) {
    const path = join(home, cache.path);
    if ((await stat(path).catch(() => undefined))?.isDirectory()) found.push({ ...cache, path });
  }
  return found;
}

export async function cacheObstacle({ path }: Cache, size: Measure, users: Users): Promise<Obstacle | undefined> {
  const target = await realpath(path).catch(() => 'nothing');
  return target === path ? useOf(path, size, users) : { blocker: 'external', reason: `is a link to ${target}` };
}
