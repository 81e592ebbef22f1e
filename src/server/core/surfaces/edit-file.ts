import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { editorArgv } from '../../../base/editor.ts';
import { expandHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { writingClientOf } from '../clients/handlers.ts';
import { allIds } from '../results/ids.ts';
import type { Handlers } from '../socket/context.ts';
import { openTab } from './open.ts';

export const editFileHandlers = {
  'client.edit_file': async (context, { surface_id, line, env, ...params }) => {
    writingClientOf(context);
    const { core, find, focus } = context;
    const cwd = core.terminals.directoryOf(find.surface({ surface_id }).surface);
    const path = resolve(cwd, expandHome(params.path));
    if (!(await stat(path).catch(() => undefined))) throw new ProgramaError('not_found', `there is no file ${path}`);
    // The tab may have moved meanwhile.
    const beside = find.surface({ surface_id });
    // Just before that tab, which is then selected when this closes.
    const index = beside.pane.surfaces.indexOf(beside.surface);
    const { spot } = openTab(core, beside, { argv: editorArgv(path, line), cwd, env }, index);
    spot.surface.customTitle = safeText(basename(path));
    focus.surface(spot);
    return allIds(spot);
  },
} satisfies Handlers;
