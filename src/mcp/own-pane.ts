import { resolve } from 'node:path';
import { readLineage } from '../base/runtime/ancestors.ts';
import type { SocketClient } from '../client/client.ts';
import { isHandle } from '../protocol/handles.ts';
import type { Place } from '../protocol/methods/shapes.ts';

/** Where the agent runs. `outside`: in no pane of this server. `closed`: in one that is gone. */
export type OwnPane = Place | 'outside' | 'closed';

type Caller = { surface_id: string } | { workspace_id: string };

let lineage: number[] | undefined;

/** Asks anew each time, because tabs move. Some agents pass no variables on, which leaves the ancestors. */
export async function findOwnPane(client: SocketClient): Promise<OwnPane> {
  // Neither ids nor pids from this machine mean anything on another.
  if (client.remote) return 'outside';
  const locate = async (caller: Caller | undefined): Promise<Place | null> =>
    caller ? (await client.call('system.identify', { caller })).caller : null;
  const { PROGRAMA_SURFACE_ID: surface_id = '', PROGRAMA_WORKSPACE_ID: workspace_id = '' } = variablesOf(client);
  const bySurface = isHandle('surface', surface_id) ? { surface_id } : undefined;
  const byWorkspace = !bySurface && isHandle('workspace', workspace_id) ? { workspace_id } : undefined;
  const place =
    (await locate(bySurface)) ?? (await locate(await ancestorSurface(client))) ?? (await locate(byWorkspace));
  return place ?? (bySurface || byWorkspace ? 'closed' : 'outside');
}

/** Nothing if they come from a pane of another server. Overriding one socket variable leaves the other to tell. */
function variablesOf({ socketPath }: SocketClient): NodeJS.ProcessEnv {
  const { env } = process;
  const isForeign = [env.PROGRAMA_SOCKET_PATH, env.PROGRAMA_SOCKET].some(
    (path) => path && resolve(path) !== socketPath,
  );
  return isForeign ? {} : env;
}

async function ancestorSurface(client: SocketClient): Promise<Caller | undefined> {
  const { windows } = await client.call('system.tree', { all_windows: true });
  const surfaces = windows
    .flatMap((window) => window.workspaces)
    .flatMap((workspace) => workspace.panes)
    .flatMap((pane) => pane.surfaces);
  lineage ??= readLineage();
  const nearest = lineage.map((pid) => surfaces.find((surface) => surface.pid === pid)).find(Boolean);
  return nearest && { surface_id: nearest.id };
}
