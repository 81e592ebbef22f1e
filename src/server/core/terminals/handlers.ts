import { gather } from '../../../base/scheduling/gather.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { MAX_REQUEST_BYTES } from '../../../protocol/frames.ts';
import { encodeInput, encodeText } from '../../../vt/input/encode.ts';
import type { InputModes } from '../../../vt/input/events.ts';
import { parseKeyChord, parseTmuxKey } from '../../../vt/input/key-names.ts';
import { encodePaste, withoutEndMarkers } from '../../../vt/input/paste.ts';
import { captureRows, readText } from '../../../vt/read.ts';
import { synchronizedWith } from '../clients/input.ts';
import { findTerminal, type Handlers } from '../socket/context.ts';

const KEY_FORMATS = {
  literal: (word: string): Buffer => Buffer.from(word),
  hex: (word: string): Buffer => Buffer.from(/^(0x)?[0-9a-f]{1,2}$/i.test(word) ? [Number.parseInt(word, 16)] : []),
  keys: (word: string, modes: InputModes): Buffer => {
    const key = parseTmuxKey(word);
    return key ? encodeInput(key, modes) : Buffer.from(word);
  },
};

export const terminalHandlers = {
  'surface.send_text': (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    terminal.hooks.emit('sending', params);
    const isHeld = terminal.earlyInput.send((modes) => encodeText(params.text, modes));
    return { ...ids, queued: isHeld || terminal.pty?.queuedBytes ? true : undefined };
  },

  'surface.paste': (context, params) => {
    const text = context.connection.heldText.finish(params.text);
    const { terminal, ids } = findTerminal(context, params);
    terminal.hooks.emit('sending', params);
    const typed = (): Buffer => withoutEndMarkers(Buffer.from(text.replace(/\r?\n/g, '\r')));
    terminal.earlyInput.send((modes) => (modes.bracketedPaste ? encodePaste(text, true) : typed()));
    return ids;
  },

  'surface.send_key': (context, params) => {
    const key = parseKeyChord(params.key);
    if (!key)
      throw new ProgramaError('invalid_params', `unknown key "${params.key.slice(0, 80)}". Try enter, up or ctrl+c`);
    const { terminal, ids } = findTerminal(context, params);
    terminal.earlyInput.send((modes) => encodeInput(key, modes));
    return ids;
  },

  'surface.send_keys': (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    for (const each of [terminal, ...synchronizedWith(context.core, context.find.surface(params))]) {
      each.earlyInput.send((modes) => {
        const once = Buffer.concat(params.keys.map((word) => KEY_FORMATS[params.format](word, modes)));
        const length = once.length * params.repeat;
        if (length > MAX_REQUEST_BYTES) throw new ProgramaError('invalid_params', 'the repeated keys are over 8 MiB');
        return length > 0 ? Buffer.alloc(length, once) : once;
      });
    }
    return ids;
  },

  'surface.read_text': (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    return gather(readText(terminal.vt, params), (pieces) => ({ ...ids, text: pieces.join('') }));
  },

  'surface.capture': (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    const start = params.start === '-' ? Number.NEGATIVE_INFINITY : Number(params.start ?? 0);
    const end = params.end === '-' ? Number.POSITIVE_INFINITY : Number(params.end ?? Number.POSITIVE_INFINITY);
    return gather(captureRows(terminal.vt, { ...params, start, end, keepSpaces: params.keep_spaces }), (pieces) => ({
      ...ids,
      text: pieces.join(''),
    }));
  },

  'surface.clear_history': (context, target) => {
    const { terminal, ids } = findTerminal(context, target);
    terminal.vt.history.clear();
    context.core.saver.noteTerminal(terminal);
    return ids;
  },
} satisfies Handlers;
