import type { App } from '../ui/app.ts';
import type { Action } from './action.ts';

const inFocus = (app: App): { pane_id: string } => ({ pane_id: app.state.layout.focusedPaneId });

export const resumeActions: Action[] = [
  {
    id: 'agent.resume',
    title: 'Resume agent session',
    group: 'Agents',
    keys: [],
    keywords: 'continue restore claude codex opencode',
    isOffered: (app) =>
      app.call('agent.resume', { ...inFocus(app), print: true }).then(
        ({ agent_running }) => !agent_running,
        () => false,
      ),
    run: (app) => app.call('agent.resume', inFocus(app)),
  },
];
