import { abbreviateHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { allSpots, allWorkspaces, type State, surfaceTitle, workspaceTitle } from '../../model/state.ts';
import type { Core } from '../core.ts';
import type { Handlers } from '../socket/context.ts';
import { countsOf, restore } from './restore.ts';
import { kindOf, type SnapshotKind } from './snapshots.ts';
import { readState, type SavedState } from './state-file.ts';

const NAMES: Record<SnapshotKind, (state: State) => string[]> = {
  whole: ({ windows }) => windows.map(({ name }) => name),
  closed: (state) => allWorkspaces(state).map(({ workspace }) => workspaceTitle(workspace)),
  tab: (state) =>
    allSpots(state).map(({ surface }) => `${surfaceTitle(surface)} in ${abbreviateHome(surface.directory)}`),
};

const otherIds = ({ saver }: Core): string[] => saver.snapshots.ids().filter((id) => id !== saver.folder?.id);

/** Those that can be read, newest first. The running server's own state is not one. */
function snapshotsOf(core: Core): { id: string; saved: SavedState }[] {
  return otherIds(core)
    .flatMap((id) => {
      const { saved } = readState(core.saver.snapshots.folderOf(id));
      return saved ? [{ id, saved }] : [];
    })
    .sort((a, b) => b.saved.savedAt - a.saved.savedAt);
}

export const snapshotHandlers = {
  'snapshot.list': ({ core }, params) => {
    const { items, nextOffset } = pageOf(snapshotsOf(core), params);
    const snapshots = items.map(({ id, saved }) => {
      const { windows, workspaces, panels } = countsOf(saved.content.state);
      return {
        id,
        kind: kindOf(id),
        title: NAMES[kindOf(id)](saved.content.state).join(', '),
        saved_at: new Date(saved.savedAt).toISOString(),
        created_at: new Date(saved.createdAt).toISOString(),
        clean_shutdown: saved.ending !== null,
        window_count: windows,
        workspace_count: workspaces,
        panel_count: panels,
      };
    });
    return { snapshots, nextOffset };
  },

  'snapshot.restore': async ({ core }, params) => {
    await core.saver.folder?.removed();
    const ids = otherIds(core);
    const id = params.id === 'latest' ? (snapshotsOf(core)[0]?.id ?? ids[0]) : ids.find((each) => each === params.id);
    if (!id) {
      const message = params.id === 'latest' ? 'there are no snapshots' : `no such snapshot: ${params.id}`;
      throw new ProgramaError('not_found', message, { id: params.id });
    }
    const { saved, unreadable } = readState(core.saver.snapshots.folderOf(id));
    // A backup in an older format would be passed off as the snapshot.
    const fault = unreadable.find(({ isNewer }) => isNewer) ?? (saved ? undefined : unreadable[0]);
    if (fault || !saved) {
      const message = `snapshot ${id} ${fault?.reason ?? 'has no state'}`;
      throw new ProgramaError(fault?.isNewer ? 'version_mismatch' : 'not_found', message, { id });
    }
    core.pendingRestore.dismiss();
    const { counts, surfaceId, steps } = restore(core, id, saved);
    Array.from(steps);
    return { id, restored: counts, surface_id: surfaceId };
  },

  'client.restore': ({ core }) => {
    core.pendingRestore.restore();
    return {};
  },
} satisfies Handlers;
