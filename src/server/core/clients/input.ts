import { TYPED_MARK } from '../../../protocol/frames.ts';
import type { InputEvent } from '../../../vt/input/events.ts';
import { isSimpleLetter } from '../../../vt/width.ts';
import { type Spot, selectedSurface } from '../../model/state.ts';
import { isSynchronized } from '../../model/tmux.ts';
import type { Core } from '../core.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { AttachedClient } from './attached-client.ts';

/* A person's input, on its way to a program. */

/** A pointer that only passes over a terminal does not make it the one in use. */
const isDeliberate = (event: InputEvent): boolean => event.type !== 'mouse' || event.action === 'press';

const isTyped = ({ type }: InputEvent): boolean => type === 'key' || type === 'paste';

function noteUse(core: Core, client: AttachedClient, terminal: Terminal): void {
  if (core.clients.activate(client)) core.settle();
  terminal.typedAt = performance.now();
  core.notifier.seen(terminal.surface);
}

/** Each program gets the keys in its own encoding. The mouse points at one pane only. */
function sendToSynchronized(core: Core, client: AttachedClient, from: Terminal, events: InputEvent[]): void {
  if (client.workspace.panes.length < 2) return;
  const spot = core.find.spotOf(from.surface.id);
  const typed = events.filter(isTyped);
  if (spot && typed.length > 0) for (const terminal of synchronizedWith(core, spot)) terminal.send(typed);
}

export function deliver(core: Core, client: AttachedClient, surfaceId: string, events: InputEvent[]): void {
  const terminal = core.terminals.get(surfaceId);
  client.inputTarget = terminal;
  if (client.popup?.surface.id === surfaceId) client.popup.send(events);
  if (client.inputTally) client.inputTally.count++;
  if (terminal && !terminal.pty && events.some(isTyped)) core.pendingRestore.finish();
  if (client.readOnly || !terminal?.pty) return;
  terminal.send(events);
  sendToSynchronized(core, client, terminal, events);
  if (events[0]?.type === 'key') core.terminals.typing.noteKey(terminal);
  client.frames.expectEcho(terminal);
  if (events.some(isDeliberate)) noteUse(core, client, terminal);
}

/** One more character, for the terminal that had the client's last input. */
export function deliverCharacter(core: Core, client: AttachedClient, key: string): void {
  const terminal = client.inputTarget;
  if (!terminal) client.popup?.send([{ type: 'key', key, mods: 0 }]);
  if (client.inputTally) client.inputTally.count++;
  if (terminal && !terminal.pty) core.pendingRestore.finish();
  if (client.readOnly || !terminal?.pty) return;
  const bytes = Buffer.from(key);
  // Only the kitty protocol sends a plain character as anything but itself.
  if (terminal.vt.keyFlags === 0) terminal.write(bytes);
  else terminal.send([{ type: 'key', key, mods: 0 }]);
  sendToSynchronized(core, client, terminal, [{ type: 'key', key, mods: 0 }]);
  const showsEarly =
    isSimpleLetter(key.charCodeAt(0)) && client.frames.isInStep(terminal) && terminal.vt.screen.printsInPlace;
  const line = `${TYPED_MARK}${key}\n`;
  core.terminals.typing.noteKey(
    terminal,
    showsEarly ? { bytes, onEcho: () => client.connection.sendLine(line) } : undefined,
  );
  client.frames.expectEcho(terminal);
  noteUse(core, client, terminal);
}

/** The other terminals that get what is typed in this one. */
export function synchronizedWith({ state, terminals }: Core, spot: Spot): Terminal[] {
  if (spot.pane.selectedId !== spot.surface.id || !isSynchronized(state, spot)) return [];
  return spot.workspace.panes
    .filter((pane) => pane !== spot.pane && isSynchronized(state, { ...spot, pane }))
    .flatMap((pane) => terminals.get(selectedSurface(pane).id) ?? [])
    .filter(({ pty }) => pty);
}
