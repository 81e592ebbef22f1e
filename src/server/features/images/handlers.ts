import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { deflateRaw } from 'node:zlib';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Handlers } from '../../core/socket/context.ts';
import { readImageFile } from './file.ts';

export const imageHandlers = {
  'client.image': async ({ core, connection }, { key, part, deflate }) => {
    const shown = [...core.terminals.all(), core.clients.on(connection)?.popup];
    const found = shown.map((terminal) => terminal?.vt.images?.canvas.store.find(key)).find((each) => each?.parts);
    const bytes = found?.parts?.[part];
    if (!found?.parts || !bytes) throw new ProgramaError('not_found', 'the image is no longer kept');
    const sent = deflate ? await promisify(deflateRaw)(bytes, { level: 1 }) : bytes;
    return { placement: found.placement, partCount: found.parts.length, base64: sent.toString('base64') };
  },

  'client.image_file': ({ find }, { surface_id, path, part }) => {
    const { surface } = find.surface({ surface_id });
    if (surface.type === 'terminal')
      throw new ProgramaError('invalid_params', `${surface.ref} is not a markdown or review pane`);
    const folder =
      surface.type === 'markdown' && 'path' in surface.source ? dirname(surface.source.path) : surface.directory;
    return readImageFile(resolve(folder, path), part);
  },
} satisfies Handlers;
