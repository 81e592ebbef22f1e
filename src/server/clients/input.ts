import { TYPED_MARK } from '../../protocol/frames.ts';
import type { InputEvent } from '../../vt/input/events.ts';
import { isSimpleLetter } from '../../vt/width.ts';
import { selectedWorkspace } from '../model/state.ts';
import { synchronizedWith } from '../panes/synchronized.ts';
import type { Server } from '../server.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { AttachedClient } from './attached-client.ts';

/* A person's input, on its way to a program. */

/** A pointer that only passes over a terminal does not make it the one in use. */
const isDeliberate = (event: InputEvent): boolean => event.type !== 'mouse' || event.action === 'press';

function noteUse(server: Server, client: AttachedClient, terminal: Terminal): void {
  if (server.clients.activate(client)) server.settle();
  terminal.attention.typedAt = performance.now();
  server.notifier.seen(terminal.surface);
}

/** Each program gets the keys in its own encoding. The mouse points at one pane only. */
function sendToSynchronized(server: Server, client: AttachedClient, from: Terminal, events: InputEvent[]): void {
  if (selectedWorkspace(client.window).panes.length < 2) return;
  const spot = server.find.spotOf(from.surface.id);
  const typed = events.filter(({ type }) => type === 'key' || type === 'paste');
  if (spot && typed.length > 0) for (const terminal of synchronizedWith(server, spot)) terminal.send(typed);
}

export function deliver(server: Server, client: AttachedClient, surfaceId: string, events: InputEvent[]): void {
  const terminal = server.terminals.get(surfaceId);
  client.inputTarget = terminal;
  if (client.popup?.surface.id === surfaceId) client.popup.send(events);
  if (client.inputTally) client.inputTally.count++;
  if (client.readOnly || !terminal?.pty) return;
  terminal.send(events);
  sendToSynchronized(server, client, terminal, events);
  if (events[0]?.type === 'key') server.terminals.typing.noteKey(terminal);
  client.frames.expectEcho(terminal);
  if (events.some(isDeliberate)) noteUse(server, client, terminal);
}

/** One more character, for the terminal that had the client's last input. */
export function deliverCharacter(server: Server, client: AttachedClient, key: string): void {
  const terminal = client.inputTarget;
  if (!terminal) client.popup?.send([{ type: 'key', key, mods: 0 }]);
  if (client.inputTally) client.inputTally.count++;
  if (client.readOnly || !terminal?.pty) return;
  const bytes = Buffer.from(key);
  // Only the kitty protocol sends a plain character as anything but itself.
  if (terminal.vt.keyFlags === 0) terminal.write(bytes);
  else terminal.send([{ type: 'key', key, mods: 0 }]);
  sendToSynchronized(server, client, terminal, [{ type: 'key', key, mods: 0 }]);
  const showsEarly =
    isSimpleLetter(key.charCodeAt(0)) && client.frames.isInStep(terminal) && terminal.vt.screen.printsInPlace;
  const line = `${TYPED_MARK}${key}\n`;
  server.terminals.typing.noteKey(
    terminal,
    showsEarly ? { bytes, onEcho: () => client.connection.sendLine(line) } : undefined,
  );
  client.frames.expectEcho(terminal);
  noteUse(server, client, terminal);
}
