import { isWithin } from '../../../base/paths.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Blocker } from '../../../protocol/methods/storage.ts';
import type { Measure } from '../../host/disk/walk.ts';
import type { PathUser } from '../../host/open-paths.ts';

/** Why something is kept. */
export interface Obstacle {
  blocker: Blocker;
  /** It follows the thing's name, like "is locked". */
  reason: string;
}

/** Asked only when needed, since it reads every process. */
export type Users = () => Promise<PathUser[]>;

export const verdictOf = (obstacle: Obstacle | undefined): { blocker: Blocker | null; reason: string | null } =>
  obstacle ?? { blocker: null, reason: null };

export async function useOf(path: string, size: Measure, users: Users): Promise<Obstacle | undefined> {
  if (size.hasMount) return { blocker: 'busy', reason: 'holds a mounted volume' };
  try {
    const user = (await users()).find(({ paths }) => paths.some((used) => isWithin(path, used)));
    return user && { blocker: 'busy', reason: `is in use by ${user.command} (pid ${user.pid})` };
  } catch (error) {
    return { blocker: 'busy', reason: `may be in use: ${messageOf(error)}` };
  }
}
