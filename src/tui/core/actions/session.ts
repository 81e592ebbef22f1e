import type { WindowView } from '../../../protocol/client-events.ts';
import { type Action, type App, inGroup } from '../app.ts';
import { confirm } from '../components/confirm.tsx';
import { prompt } from '../components/prompt.tsx';
import { neighbour } from './aimed.ts';

function detach({ session, state }: App): void {
  // Its reply shows that the keys typed before have been delivered.
  const message = `detached (from session ${state.window.name})`;
  void session.server.call('system.ping').finally(() => session.end({ message, code: 0 }));
}

export const showSession = (app: App, window_id: string): Promise<unknown> => app.call('client.switch', { window_id });

/* Focus alone changes what a window shows. These also take this client to that window, if it is another. */

async function follow(app: App, { window_id }: { window_id: string }): Promise<void> {
  if (window_id !== app.state.window.id) await showSession(app, window_id);
}

export async function goToSurface(app: App, surface_id: string): Promise<void> {
  await follow(app, await app.call('surface.focus', { surface_id }));
}

export async function goToWorkspace(app: App, workspace_id: string): Promise<void> {
  await follow(app, await app.call('workspace.select', { workspace_id }));
}

const sessionAt = ({ state }: App, step: number): string => neighbour(state.windows, state.window.id, step).id;

/** It starts in the focused pane's directory. Without a name, it is given a number. */
export async function newSession(app: App, name: string): Promise<void> {
  const { width: cols, height: rows } = app.session.areas.windowSize;
  const { workspace } = await app.call('workspace.current', { window_id: app.state.window.id });
  const params = { name: name.trim() || undefined, cols, rows, cwd: workspace.current_directory ?? undefined };
  await showSession(app, (await app.call('window.create', params)).window_id);
}

export function renameSession(app: App, { id, name }: WindowView): void {
  const onSubmit = (text: string): unknown => {
    if (text.trim() === '') throw new Error('A session needs a name');
    return app.call('window.rename', { window_id: id, name: text });
  };
  prompt(app, { title: 'Rename the session', initial: name, verb: 'rename', onSubmit });
}

export function closeSession(app: App, { id, name }: WindowView): void {
  const close = async (): Promise<void> => {
    // Else the client would end with it.
    if (id === app.state.window.id) await showSession(app, app.recentWindowIds[1] ?? sessionAt(app, 1));
    await app.call('window.close', { window_id: id });
  };
  confirm(app, `Close the session "${name}"?`, close, { verb: 'Close', detail: 'Every program in it will end.' });
}

const needsTwo = (app: App): string | undefined =>
  app.state.windows.length < 2 ? 'There is only one session' : undefined;
const steps = { series: 'Previous, next session', unavailable: needsTwo } as const;

export const sessionActions: Action[] = inGroup('Sessions', [
  { id: 'session.detach', title: 'Detach', keys: ['d'], keywords: 'quit exit leave', run: detach },
  {
    id: 'session.new',
    title: 'New session',
    keys: ['N'],
    keywords: 'window create',
    run: (app) =>
      prompt(app, {
        title: 'New session',
        placeholder: 'A name, or leave it empty',
        verb: 'create',
        onSubmit: (name) => newSession(app, name),
      }),
  },
  {
    id: 'session.rename',
    title: 'Rename the session',
    keys: ['$'],
    run: (app) => renameSession(app, app.state.window),
  },
  {
    ...steps,
    id: 'session.previous',
    title: 'Previous session',
    keys: ['('],
    run: (app) => showSession(app, sessionAt(app, -1)),
  },
  {
    ...steps,
    id: 'session.next',
    title: 'Next session',
    keys: [')'],
    run: (app) => showSession(app, sessionAt(app, 1)),
  },
  {
    id: 'session.last',
    title: 'Last session',
    keys: ['L'],
    unavailable: (app) => (app.recentWindowIds.length < 2 ? 'No other session has been shown here' : undefined),
    run: (app) => showSession(app, app.recentWindowIds[1] as string),
  },
  {
    id: 'session.close',
    title: 'Close the session',
    keywords: 'kill',
    run: (app) => closeSession(app, app.state.window),
  },
]);
