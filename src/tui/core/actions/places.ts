import { abbreviateHome } from '../../../base/paths.ts';
import { counted } from '../../../base/wording/counted.ts';
import type { WindowView } from '../../../protocol/client-events.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import type { App } from '../app.ts';
import { logoOf } from '../components/agent-look.ts';
import type { PickerItem } from '../components/picker.tsx';
import { showSession } from './session.ts';

/** A session, a workspace or a tab, as a picker lists it. */
export interface Place extends PickerItem {
  target: ParamsOf<'client.preview'>;
  window: WindowView;
  /** The person is there now. */
  isCurrent: boolean;
}

export type Places = Record<'sessions' | 'workspaces' | 'tabs', Place[]>;

const dotted = (app: App, ...parts: (string | null | false)[]): string =>
  parts.filter(Boolean).join(` ${app.theme.glyphs.separator} `);

function shortPath(app: App, path: string | null): string | null {
  return path && abbreviateHome(path, app.session.server.remote?.home);
}

/** Every place that a person can go to. The workspaces and tabs of their own session come first. */
export async function listPlaces(app: App): Promise<Places> {
  const [{ windows }, { agents }] = await Promise.all([
    app.call('system.tree', { all_windows: true }),
    app.call('client.agents', {}),
  ]);
  const { glyphs, accent } = app.theme;
  const places: Places = { sessions: [], workspaces: [], tabs: [] };
  for (const { id: window_id, name, workspaces, visible } of windows) {
    const window = { id: window_id, name };
    const isOwn = window_id === app.state.window.id;
    const add = (kind: keyof Places, place: Omit<Place, 'window' | 'run'>, focus?: () => unknown): void => {
      const run = async (): Promise<void> => {
        // In this order, so that no other workspace there is shown and resized on the way.
        await focus?.();
        if (!isOwn) await showSession(app, window_id);
      };
      const marked = place.isCurrent ? { color: accent, hint: 'here' } : {};
      places[kind].push({ ...place, ...marked, window, run });
    };
    const detail = dotted(app, counted(workspaces.length, 'workspace'), visible && !isOwn && 'attached');
    const keywords = workspaces.map(({ title }) => title).join(' ');
    add('sessions', { label: name, glyph: glyphs.session, detail, keywords, target: { window_id }, isCurrent: isOwn });

    for (const workspace of workspaces) {
      const { id: workspace_id, title, number, branch, current_directory, custom_color, description } = workspace;
      const isCurrent = workspace_id === app.workspace.id;
      const surfaces = workspace.panes.flatMap((pane) => pane.surfaces);
      const look = { label: title, glyph: String(number), color: custom_color ?? undefined, isCurrent };
      const detail = dotted(app, !isOwn && name, branch, shortPath(app, current_directory));
      const keywords = [number, description, ...surfaces.map((surface) => surface.title)].join(' ');
      add('workspaces', { ...look, agent: agents[workspace_id], detail, keywords, target: { workspace_id } }, () =>
        app.call('workspace.select', { workspace_id }),
      );

      for (const { id: surface_id, type, title: label, color, focused, current_directory } of surfaces) {
        const agent = agents[surface_id];
        const glyph = logoOf(agent, app.theme) ? undefined : glyphs[type];
        const look = { label, glyph, agent, color: color ?? undefined, isCurrent: isCurrent && focused };
        const detail = dotted(app, !isOwn && name, `${number} ${title}`, shortPath(app, current_directory));
        add('tabs', { ...look, detail, target: { surface_id } }, () => app.call('surface.focus', { surface_id }));
      }
    }
  }
  const isElsewhere = ({ window }: Place): number => Number(window.id !== app.state.window.id);
  for (const list of [places.workspaces, places.tabs]) list.sort((a, b) => isElsewhere(a) - isElsewhere(b));
  return places;
}
