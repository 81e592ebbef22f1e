import type { WorkspaceView } from '../../../protocol/client-events.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { type Aimed, atFocus, itemFor } from '../../core/actions/aimed.ts';
import { type App, type Feature, inGroup } from '../../core/app.ts';
import { actionHit } from '../../core/components/span-line.tsx';
import { Draft } from './draft.ts';
import { showForm } from './form.tsx';

const ID = 'task.new';

const isInRepository = ({ locations }: WorkspaceView): boolean => locations.some(({ branch }) => branch);

export function startFeature(app: App): Feature {
  const draft = new Draft(app);
  const open = async (row: WorkspaceView): Promise<void> => {
    try {
      await draft.load(row.id);
      showForm(app, draft);
    } catch (error) {
      if (!hasCode(error, 'not_a_git_repo')) throw error;
      app.notices.show('A task needs a git repository. Go into one first');
    }
  };
  const action: Aimed<WorkspaceView> = {
    id: ID,
    title: 'Start a task',
    label: 'New task',
    keys: ['T'],
    keywords: 'new agent prompt worktree branch',
    // What is typed straight after the chord belongs to the form.
    run: (_, row) => app.holdInput(() => open(row)),
  };
  /** Only the first screen says it. */
  const keysToTeach = (row: WorkspaceView): string | false =>
    app.state.workspaces.length === 1 && !row.agent && isInRepository(row) && app.keyboard.hintFor(ID);
  return {
    actions: inGroup('Agents', [atFocus(action, () => app.workspace)]),
    rowMenu: (row) => (isInRepository(row) ? [itemFor(app, action, row)] : []),
    rowLine(row, theme) {
      const keys = keysToTeach(row);
      const hit = actionHit(app, ID);
      return keys
        ? [
            { text: keys, color: theme.accent, hit },
            { text: ' starts a task', hit },
          ]
        : [];
    },
    button(_, place) {
      const keys = place === 'bar' && keysToTeach(app.workspace);
      return keys ? { actionId: ID, forms: [`${keys} starts a task`, `${keys} task`, ''], order: 0 } : undefined;
    },
  };
}
