import { counted } from '../../../base/wording/counted.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import type { ReviewView } from '../../../protocol/review.ts';
import type { App } from '../../core/app.ts';
import { confirm } from '../../core/components/confirm.tsx';
import { elapsedSince } from '../../core/components/elapsed.ts';

const WIDTH = 64;
const MAX_LISTED = 12;
/** The rows of the question that are not files. */
const FRAME_ROWS = 14;

type Changes = ResultOf<'checkpoint.revert'>;

function tally({ restored, deleted, skipped }: Changes): string {
  const parts = Object.entries({ restored, deleted, skipped }).filter(([, paths]) => paths.length > 0);
  return parts.map(([what, paths]) => `${counted(paths.length, 'file')} ${what}`).join(', ');
}

/** What would be deleted comes first. */
function preview(app: App, { restored, deleted, skipped, left_out }: Changes): string[] {
  const { width, height } = app.session.host.size;
  const { ellipsis } = app.theme.glyphs;
  const room = Math.max(8, Math.min(WIDTH, width) - 16);
  const rows = Object.entries({ delete: deleted, restore: restored, skip: skipped, unsaved: left_out }).flatMap(
    ([verb, paths]) =>
      paths.map((path) =>
        `${verb.padEnd(9)}${path.length > room ? ellipsis + path.slice(1 - room) : path}`.replaceAll('\n', ' '),
      ),
  );
  const most = Math.max(1, Math.min(MAX_LISTED, height - FRAME_ROWS));
  return rows.length > most + 1 ? [...rows.slice(0, most), `and ${rows.length - most} more`] : rows;
}

/** Shows what a revert or its undo would do, and asks. */
export async function offerRevert(app: App, surface_id: string, { revert, agentIsWorking }: ReviewView): Promise<void> {
  if (revert.kind === 'none') {
    const { reason } = revert;
    return app.notices.show(reason ? `The last turn has no checkpoint: ${reason}` : 'No agent has begun a turn here');
  }
  const { server } = app.session;
  const params = { surface_id, checkpoint_id: revert.checkpointId };
  const changes = await server.call('checkpoint.revert', { ...params, dry_run: true });
  // Someone who has moved on meanwhile could answer by accident.
  if (app.popups.top || app.session.focusedPane.selectedTabId !== surface_id) return;
  if (!tally(changes)) {
    const but = changes.left_out[0] ? `. Not saved: ${changes.left_out.join(', ')}` : '';
    return app.notices.show(`The ${but && 'saved '}files are already as they were${but}`);
  }
  const isUndo = revert.kind === 'undo';
  const elapsed = elapsedSince(revert.createdAt);
  const when = elapsed === 'now' ? '' : `, ${elapsed} ago`;
  const detail = [
    ...(agentIsWorking ? ['The agent is still working, and may change them again.'] : []),
    '',
    ...preview(app, changes),
    '',
    'The present files are saved first. Git history, the index and the conversation stay as they are.',
  ];
  const run = async (): Promise<void> => {
    const done = await server.call('checkpoint.revert', params);
    app.notices.show(tally(done) || 'Nothing had to change', done.skipped.length > 0 ? 'error' : 'info');
  };
  const question = isUndo ? `Undo the revert${when}?` : `Revert the files to before the last turn${when}?`;
  const verb = isUndo ? 'Undo' : 'Revert';
  confirm(app, question, run, { detail: detail.join('\n'), verb, width: WIDTH, dimsBelow: true });
}
