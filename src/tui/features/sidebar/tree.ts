import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { needsInput } from '../../core/components/agent-look.ts';

export interface ListedRow {
  /** A folded one is unread, counts and needs input for those that it hides. */
  workspace: WorkspaceView;
  /** How many are nested under it, at any depth. */
  nested: number;
}

/** The rows that no fold hides. The selected one is never hidden. */
export function listedRows(workspaces: WorkspaceView[], selectedId: string): ListedRow[] {
  const rows: ListedRow[] = [];
  let above: ListedRow[] = [];
  for (const workspace of workspaces) {
    above = above.filter((row) => row.workspace.depth < workspace.depth);
    for (const row of above) row.nested++;
    const fold = above.find((row) => row.workspace.folded);
    if (fold && workspace.id !== selectedId) {
      const { agent, unread, unreadCount, unseenFinish } = fold.workspace;
      fold.workspace = {
        ...fold.workspace,
        agent: needsInput(workspace.agent) && !needsInput(agent) ? workspace.agent : agent,
        unseenFinish: unseenFinish || workspace.unseenFinish,
        unread: unread || workspace.unread,
        unreadCount: unreadCount + workspace.unreadCount,
      };
    } else {
      const row = { workspace, nested: 0 };
      rows.push(row);
      above.push(row);
    }
  }
  return rows;
}
