import type { App } from '../ui/app.ts';

/* Focus alone changes what a window shows. These also take this client to that window, if it is another. */

async function follow(app: App, { window_id }: { window_id: string }): Promise<void> {
  if (window_id !== app.state.window.id) await app.call('client.switch', { window_id });
}

export async function goToSurface(app: App, surface_id: string): Promise<void> {
  await follow(app, await app.call('surface.focus', { surface_id }));
}

export async function goToWorkspace(app: App, workspace_id: string): Promise<void> {
  await follow(app, await app.call('workspace.select', { workspace_id }));
}
