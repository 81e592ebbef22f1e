import { type App, type Feature, inGroup } from '../../core/app.ts';

const inFocus = (app: App): { pane_id: string } => ({ pane_id: app.state.layout.focusedPaneId });

const actions = inGroup('Agents', [
  {
    id: 'agent.resume',
    title: 'Resume agent session',
    keywords: 'continue restore claude codex opencode',
    isOffered: (app) =>
      app.call('agent.resume', { ...inFocus(app), print: true }).then(
        ({ agent_running }) => !agent_running,
        () => false,
      ),
    run: (app) => app.call('agent.resume', inFocus(app)),
  },
]);

export const resume: Feature = { actions };
