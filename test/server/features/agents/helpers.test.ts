import { expect, test } from 'vitest';
import { addHelper, clearFinishedHelpers } from '../../../../src/server/features/agents/helpers.ts';
import { newSurface, newWorkspace } from '../../../../src/server/model/create.ts';
import { emptyState } from '../../../../src/server/model/state.ts';

test('clearing takes only the finished helpers that shared the terminals of one workspace', () => {
  const state = emptyState();
  const surface = newSurface(state, {}, { command: 'sh', directory: '/' });
  const workspace = newWorkspace(state, surface);
  const add = (task, more) =>
    addHelper(state, { source: 'socket', host: 'x', workspaceId: workspace.id, state: 'failed', task, ...more });
  add('finished');
  add('running', { state: 'working' });
  add('spawned', { placement: 'nested_workspace', parentWorkspaceId: 'parent' });
  add('elsewhere', { workspaceId: 'other' });
  surface.agent.records = Object.entries({ '': 'done', a: 'done', b: 'error', c: 'working' }).map(([id, state]) => ({
    id,
    state,
  }));

  clearFinishedHelpers(state, workspace);
  expect(state.helpers.map(({ task }) => task)).toEqual(['running', 'spawned', 'elsewhere']);
  expect(surface.agent.records.map(({ id }) => id)).toEqual(['', 'c']);
});
