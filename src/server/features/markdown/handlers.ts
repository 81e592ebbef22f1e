import { basename, isAbsolute, resolve } from 'node:path';
import { expandHome } from '../../../base/paths.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { directoryView } from '../../core/clients/rows.ts';
import { allIds, pairOf } from '../../core/results/ids.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { newTab } from '../../model/create.ts';
import { insertSplit, planSplit } from '../../model/insert.ts';
import type { MarkdownSurface } from '../../model/state.ts';
import { type Documents, readDocument } from './documents.ts';

export const markdownHandlers = (documents: Documents) =>
  ({
    'markdown.open': async ({ core, state, find }, params) => {
      const expanded = expandHome(params.path);
      if (!isAbsolute(expanded)) throw new ProgramaError('invalid_params', 'path must be absolute, or begin with ~');
      const path = resolve(expanded);
      const surface_id = find.surface(params).surface.id;
      const text = await readDocument(path);
      // It may have moved or closed meanwhile.
      const beside = find.surface({ surface_id });
      const plan = planSplit(beside, params, core.settings.values['panes.max']);
      const tab = newTab(state, core.terminals.directoryOf(beside.surface));
      const surface: MarkdownSurface = { ...tab, type: 'markdown', title: safeText(basename(path)), source: { path } };
      const spot = insertSplit(state, plan, surface);
      documents.of(surface, text);
      const source = { ...pairOf('source_surface', beside.surface), ...pairOf('source_pane', beside.pane) };
      return { ...allIds(spot), ...source, ...pairOf('target_pane', spot.pane), path };
    },

    'client.document': ({ find }, target) => {
      const { surface } = find.surface(target);
      if (surface.type !== 'markdown')
        throw new ProgramaError('invalid_params', `${surface.ref} is not a markdown pane`);
      const { text, problem } = documents.of(surface);
      return {
        document: { text, problem, path: 'path' in surface.source ? directoryView(surface.source.path) : null },
      };
    },
  }) satisfies Handlers;
