import type { EventBody } from '../../../protocol/events.ts';
import { allWorkspaces, type State, workspaceTitle } from '../../model/state.ts';

export type WorkspaceTitles = Map<string, { title: string; customTitle: string | null }>;

export function workspaceTitles(state: State): WorkspaceTitles {
  return new Map(
    allWorkspaces(state).map(({ workspace }) => [
      workspace.id,
      { title: workspaceTitle(workspace), customTitle: workspace.customTitle },
    ]),
  );
}

/** Comparing the model with what it was, rather than being told, misses no way to open or close a workspace. */
export function* lifecycleEvents(before: WorkspaceTitles, now: WorkspaceTitles): Iterable<EventBody> {
  const event = 'workspace_lifecycle';
  for (const [workspace_id, { title, customTitle }] of now) {
    const old = before.get(workspace_id);
    if (old?.customTitle !== customTitle) yield { event, kind: old ? 'renamed' : 'created', workspace_id, title };
  }
  for (const [workspace_id, { title }] of before) {
    if (!now.has(workspace_id)) yield { event, kind: 'closed', workspace_id, title };
  }
}
