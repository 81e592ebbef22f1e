import { pageOf } from '../../../protocol/paging.ts';
import { encodePaste } from '../../../vt/input/paste.ts';
import { cut } from '../results/one-line.ts';
import { findTerminal, type Handlers } from '../socket/context.ts';
import type { PasteBuffer } from './buffers.ts';

const PREVIEW_LENGTH = 1000;

const summaryOf = ({ name, bytes }: PasteBuffer): { name: string; bytes: number } => ({ name, bytes });

export const bufferHandlers = {
  'buffer.set': ({ core, connection }, { text, name, append }) =>
    summaryOf(core.buffers[append ? 'append' : 'set'](connection.heldText.finish(text), name)),

  'buffer.get': ({ core }, { name }) => {
    const buffer = core.buffers.get(name);
    return { ...summaryOf(buffer), text: buffer.text };
  },

  'buffer.list': ({ core }, params) => {
    const { items, nextOffset } = pageOf(core.buffers.all(), params);
    const buffers = items.map((buffer) => ({
      ...summaryOf(buffer),
      automatic: buffer.automatic,
      created_at: buffer.createdAt.toISOString(),
      preview: cut(buffer.text, PREVIEW_LENGTH),
    }));
    return { buffers, nextOffset };
  },

  'buffer.delete': ({ core }, { name }) => {
    const buffer = core.buffers.get(name);
    core.buffers.delete(buffer);
    return summaryOf(buffer);
  },

  'buffer.paste': (context, params) => {
    const { buffers } = context.core;
    const { terminal, ids } = findTerminal(context, params);
    const buffer = buffers.get(params.name);
    // A CRLF is one line ending, or each line would press Enter twice. Asking for LF leaves the text as it is.
    const text = params.separator === '\n' ? buffer.text : buffer.text.split(/\r?\n/).join(params.separator);
    terminal.earlyInput.send((modes) => encodePaste(text, params.bracketed && modes.bracketedPaste));
    if (params.delete) buffers.delete(buffer);
    return { ...ids, ...summaryOf(buffer) };
  },
} satisfies Handlers;
