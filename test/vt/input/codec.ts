import { InputDecoder } from '../../../src/vt/input/decode.ts';
import { encodeInput } from '../../../src/vt/input/encode.ts';
import type { HostEvent, InputEvent, InputModes, KeyEvent } from '../../../src/vt/input/events.ts';
import { formatKey, parseKeyChord } from '../../../src/vt/input/key-names.ts';
import { DEFAULT_INPUT_MODES } from '../../support/input-modes.ts';

export const SEEDED = { seed: 20_260_101, numRuns: 300 };

/** Feeds each read in turn, then lets the hold run out. */
export function decode(...reads: (string | Uint8Array)[]): HostEvent[] {
  const decoder = new InputDecoder();
  return [...reads.flatMap((read) => decoder.feed(Buffer.from(read))), ...decoder.flush()];
}

export const latin1 = (text: string) => Buffer.from(text, 'latin1');

/** Keys by name, other events by type. */
export const named = (events: HostEvent[]) =>
  events.map((event) => (event.type === 'key' ? formatKey(event) : event.type));

export const modes = (changed: Partial<InputModes> = {}): InputModes => ({ ...DEFAULT_INPUT_MODES, ...changed });

export const encode = (event: InputEvent, changed?: Partial<InputModes>) =>
  encodeInput(event, modes(changed)).toString();

export function chord(name: string): KeyEvent {
  const event = parseKeyChord(name);
  if (!event) throw new Error(`no such key: ${name}`);
  return event;
}

/** What a program gets for the host's bytes, with the events sent as JSON between. */
export function relay(bytes: string | Uint8Array, changed?: Partial<InputModes>): Buffer {
  const events: InputEvent[] = JSON.parse(JSON.stringify(decode(bytes).filter((event) => event.type !== 'reply')));
  return Buffer.concat(events.map((event) => encodeInput(event, modes(changed))));
}
