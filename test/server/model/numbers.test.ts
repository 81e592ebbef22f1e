import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addWindow, newSurface, newWorkspace } from '../../../src/server/model/create.ts';
import { insertWorkspace } from '../../../src/server/model/insert.ts';
import { familyOf, nest, nestNew, unnest } from '../../../src/server/model/nesting.ts';
import { removeWorkspace } from '../../../src/server/model/remove.ts';
import { emptyState, type Workspace } from '../../../src/server/model/state.ts';

function session() {
  const state = emptyState();
  const make = () => newWorkspace(state, newSurface(state, {}, { command: 'sh', directory: '/' }));
  const window = addWindow(state, 'work', { cols: 80, rows: 24 }, make());
  const add = (placement: Parameters<typeof insertWorkspace>[2] = 'byNumber', parent?: Workspace) => {
    const workspace = make();
    insertWorkspace(window, workspace, placement);
    if (parent) nestNew({ window, workspace }, parent);
    return workspace;
  };
  return { window, add, close: (workspace: Workspace) => removeWorkspace(state, { window, workspace }) };
}

test('a new workspace fills a gap among its siblings, and the others keep their numbers', () => {
  const { window, add, close } = session();
  const main = window.workspaces[0];
  const tasks = [add('byNumber', main), add('byNumber', main), add('byNumber', main)];
  const other = add();
  close(tasks[1] as Workspace);
  expect(add().number).toBe(5);
  expect(add('byNumber', main).number).toBe(2);
  expect([tasks[0], tasks[2], other].map((workspace) => workspace?.number)).toEqual([1, 3, 4]);
});

test('numbers go up from the top, whatever is opened, nested or closed', () => {
  const kind = fc.constantFrom('byNumber', 'top', 'end', 'afterCurrent', 'task', 'nest', 'unnest', 'close');
  fc.assert(
    fc.property(fc.array(fc.tuple(kind, fc.nat(), fc.nat()), { maxLength: 40, size: 'max' }), (steps) => {
      const { window, add, close } = session();
      const at = (index: number) => ({
        window,
        workspace: window.workspaces[index % window.workspaces.length] as Workspace,
      });
      for (const [step, a, b] of steps) {
        if (step === 'task') add('byNumber', at(a).workspace);
        else if (step === 'unnest') unnest(at(a));
        else if (step === 'nest') familyOf(at(a)).includes(at(b).workspace) || nest(at(a), at(b));
        else if (step === 'close') window.workspaces.length > 1 && close(at(a).workspace);
        else add(step);
        const numbers = window.workspaces.map(({ number }) => number);
        expect(numbers).toEqual([...new Set(numbers)].sort((x, y) => x - y));
      }
    }),
    { seed: 3, numRuns: 150 },
  );
});
