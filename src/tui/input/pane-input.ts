import type { SocketClient } from '../../protocol/client.ts';
import type { InputEvent, KeyEvent } from '../../vt/input/events.ts';
import type { Session } from '../session.ts';

/** Even if JSON escapes every character, a piece stays well under the largest request. */
const PASTE_PART_LENGTH = 256 * 1024;
const MAX_BATCH = 4096;

function isPlainCharacter(event: InputEvent): event is KeyEvent {
  if (event.type !== 'key' || event.key.length !== 1 || event.mods !== 0) return false;
  return !(event.phase || event.spentMods || event.unshifted || event.base || event.text);
}

/** Sends input to programs: one request for each read of the host, in order. */
export class PaneInput {
  private surfaceId = '';
  private batch: InputEvent[] = [];

  /** The session's revision when a plain character last went to a program, if nothing has come since. */
  private runRevision = -1;
  private readonly server: SocketClient;

  constructor(private readonly session: Session) {
    this.server = session.server;
    this.server.onEcho = (character) => {
      if (this.runRevision === session.revision) session.showEcho(character);
    };
  }

  /** A character goes where the one before it went, if nothing has changed. True if it was sent. */
  continueRun(event: InputEvent): boolean {
    if (this.runRevision !== this.session.revision || !isPlainCharacter(event)) return false;
    this.server.type(event.key);
    return true;
  }

  endRun(): void {
    this.runRevision = -1;
  }

  send(surfaceId: string, event: InputEvent): void {
    if (surfaceId !== this.surfaceId || this.batch.length >= MAX_BATCH || event.type === 'paste') this.flush();
    this.surfaceId = surfaceId;
    this.runRevision = isPlainCharacter(event) ? this.session.revision : -1;
    if (event.type === 'paste') this.paste(event.text);
    else this.batch.push(event);
  }

  flush(): void {
    if (this.batch.length === 0) return;
    this.server.tell('client.input', { surface_id: this.surfaceId, events: this.batch });
    this.batch = [];
  }

  private paste(text: string): void {
    let start = 0;
    do {
      const part = text.slice(start, start + PASTE_PART_LENGTH);
      start += PASTE_PART_LENGTH;
      this.server.tell('client.paste_part', { surface_id: this.surfaceId, text: part, last: start >= text.length });
    } while (start < text.length);
  }
}
