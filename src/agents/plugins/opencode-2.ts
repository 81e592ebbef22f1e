// The plugin for OpenCode 2. It runs in the interface, since the server is shared by every pane and belongs to none.
import { type EventData, Reporter, sessionOf } from './opencode-reporter.ts';

interface Context {
  data: { on(type: string, listener: (event: { data?: EventData }) => unknown): (() => void) | undefined };
  ui: { router: { current(): { sessionID?: string } | undefined } };
}

const TURN_START = 'session.execution.started';
const TURN_ENDS = ['succeeded', 'interrupted', 'failed'].map((outcome) => `session.execution.${outcome}`);
const REQUESTS = [
  ...['permission.asked', 'permission.replied', 'permission.cancelled'],
  ...['form.created', 'form.replied', 'form.cancelled'],
];

export default {
  id: 'programa',
  setup(context: Context): () => void {
    const reporter = new Reporter(process.cwd());
    /** A turn is followed to its end even if the person looks elsewhere, or the pane would stay working for ever. */
    let running: string | undefined;

    function hear(type: string, data: EventData): unknown {
      reporter.learnParent(data);
      const session = sessionOf(data);
      const root = reporter.rootOf(session);
      const shown = context.ui.router.current()?.sessionID;
      if (root !== running && (!shown || root !== reporter.rootOf(shown))) return undefined;
      if (session === root && type === TURN_START) running = root;
      if (session === running && TURN_ENDS.includes(type)) running = undefined;
      return reporter.report(type, data);
    }

    const stops = ['session.created', TURN_START, ...TURN_ENDS, ...REQUESTS].map((type) =>
      context.data.on(type, (event) => hear(type, event.data ?? {})),
    );
    return () => {
      for (const stop of stops) stop?.();
    };
  },
};
