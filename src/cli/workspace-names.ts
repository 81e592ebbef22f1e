import { ProgramaError } from '../protocol/errors.ts';
import type { Context } from './context.ts';

/**
 * The id of the workspace that has this number in the caller's window, or else this whole title. A title is looked for
 * in the other windows too, unless one is named.
 */
export async function workspaceNamed(context: Context, word: string, window = context.globals.window): Promise<string> {
  const tree = async (params: object) => (await context.call('system.tree', params)).windows;
  const all = await tree({ all_windows: true });
  const { surface_id, workspace_id } = context.caller() ?? {};
  const holdsCaller = all.find(({ workspaces }) =>
    workspaces.some(
      ({ id, panes }) =>
        id === workspace_id || panes.some(({ surfaces }) => surfaces.some((tab) => tab.id === surface_id)),
    ),
  );
  const near =
    (window ? (await tree({ window_id: window }))[0] : (holdsCaller ?? all.find(({ key }) => key)))?.workspaces ?? [];
  const everywhere = window ? [] : all.flatMap(({ workspaces }) => workspaces);
  const titled = (workspaces: typeof near): typeof near => workspaces.filter(({ title }) => title === word);
  const numbered = near.filter(({ number }) => String(number) === word);
  const matches = [numbered, titled(near), titled(everywhere)].find(({ length }) => length > 0) ?? [];
  if (!matches[0]) throw new ProgramaError('not_found', `no workspace has the number or title '${word}'`);
  if (!matches[1]) return matches[0].id;
  throw new ProgramaError('invalid_params', `'${word}' is the title of ${matches.map(({ ref }) => ref).join(' and ')}`);
}
