import assert from 'node:assert/strict';
import { paneIdsOf } from '../../../src/server/model/layout.ts';
import { allPanes, allSpots, allWorkspaces, type State } from '../../../src/server/model/state.ts';

const idsOf = (items) => items.map(({ id }) => id);

function checkUnique(values, what) {
  assert.equal(new Set(values).size, values.length, `${what} repeat`);
}

function checkChildren(children, chosenId, previousId = null) {
  assert(idsOf(children).includes(chosenId), 'focus is on a child');
  assert(
    previousId === null || (previousId !== chosenId && idsOf(children).includes(previousId)),
    'the one before is another child',
  );
  for (const { parentId } of children) {
    const siblings = children.filter((other) => other.parentId === parentId);
    assert.doesNotMatch(siblings.map(({ pinned }) => (pinned ? 'P' : '-')).join(''), /-P/, 'pinned ones come first');
  }
}

function checkNesting(workspaces) {
  let path = [null];
  for (const { id, parentId } of workspaces) {
    assert(path.includes(parentId), 'children follow their parent');
    path = [...path.slice(0, path.indexOf(parentId) + 1), id];
  }
}

/** Throws unless the model is one that the rest of the server can rely on. */
export function checkInvariants(state: State): void {
  const { windows } = state;
  const workspaces = allWorkspaces(state).map(({ workspace }) => workspace);
  const panes = allPanes(state).map(({ pane }) => pane);
  const objects = [...windows, ...workspaces, ...panes, ...allSpots(state).map(({ surface }) => surface)];
  checkUnique(
    objects.flatMap(({ id, ref }) => [id, ref]),
    'ids or refs',
  );
  checkUnique(
    windows.map(({ name }) => name),
    'window names',
  );
  checkUnique(
    workspaces.map(({ portBlock }) => portBlock),
    'port blocks',
  );
  assert.deepEqual(state.recentWindowIds.toSorted(), idsOf(windows).sort());
  for (const window of windows) {
    checkChildren(window.workspaces, window.selectedId, window.previousId);
    checkNesting(window.workspaces);
    checkUnique(
      window.workspaces.map(({ number }) => number),
      'workspace numbers',
    );
  }
  for (const workspace of workspaces) {
    checkChildren(workspace.panes, workspace.focusedPaneId, workspace.previousPaneId);
    assert.deepEqual(idsOf(workspace.panes), paneIdsOf(workspace.layout));
    assert(!workspace.zoomed || workspace.panes.length > 1, 'a lone pane is not zoomed');
  }
  for (const pane of panes) checkChildren(pane.surfaces, pane.selectedId);
}
