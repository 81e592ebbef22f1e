import { counted } from '../../../base/wording/counted.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { ActionSpec, App } from '../app.ts';
import { elapsedSince } from '../components/elapsed.ts';
import { openPicker, type PickerItem } from '../components/picker.tsx';
import { goToSurface } from './session.ts';

type Snapshot = ResultOf<'snapshot.list'>['snapshots'][number];

function contentsOf({ kind, window_count, workspace_count, panel_count }: Snapshot): string {
  const tabs = counted(panel_count, 'tab');
  if (kind === 'tab') return tabs;
  return `${kind === 'whole' ? counted(window_count, 'session') : counted(workspace_count, 'workspace')}, ${tabs}`;
}

function choose(app: App): void {
  const items = async (): Promise<PickerItem[]> =>
    (await app.session.server.call('snapshot.list', {})).snapshots.map((snapshot) => ({
      label: snapshot.title,
      detail: contentsOf(snapshot),
      hint: elapsedSince(Date.parse(snapshot.saved_at) / 1000),
      run: async () => goToSurface(app, (await app.call('snapshot.restore', { id: snapshot.id })).surface_id),
    }));
  openPicker(app, { title: 'Closed work', verb: 'reopen', empty: 'Nothing has been closed', items });
}

export const reopenClosed: ActionSpec = {
  id: 'snapshot.restore',
  title: 'Reopen a closed tab or workspace',
  keywords: 'restore snapshot undo pane session scrollback',
  run: choose,
};
