import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { workspaceIds } from '../../core/results/ids.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { applyLayout } from './apply.ts';
import { captureLayout } from './capture.ts';
import { layoutNames, readLayout, writeLayout } from './store.ts';

function describeLayout(name: string): ResultOf<'layout.list'>['layouts'][number] {
  try {
    return { name, saved_at: readLayout(name).savedAt ?? null };
  } catch (error) {
    return { name, saved_at: null, error: messageOf(error) };
  }
}

export const layoutHandlers = {
  'layout.save': ({ core, find }, params) => {
    if (!find.currentWindow) throw new ProgramaError('no_active_workspace', 'there is no workspace to save');
    const { name, force } = params;
    return { name, path: writeLayout(name, captureLayout(core, find.workspace(params).workspace), force) };
  },

  'layout.apply': ({ core }, params) => {
    const { warning, ...at } = applyLayout(core, readLayout(params.name), params);
    return { ...workspaceIds(at), warning };
  },

  'layout.list': (_, params) => {
    const { items, nextOffset } = pageOf(layoutNames(), params);
    return { layouts: items.map(describeLayout), nextOffset };
  },
} satisfies Handlers;
