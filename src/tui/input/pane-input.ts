import type { SocketClient } from '../../protocol/client.ts';
import type { InputEvent } from '../../vt/input/events.ts';

/** Even if JSON escapes every character, a piece stays well under the largest request. */
const PASTE_PART_LENGTH = 256 * 1024;
const MAX_BATCH = 4096;

/** Sends input to programs: one request for each read of the host, in order. */
export class PaneInput {
  private surfaceId = '';
  private batch: InputEvent[] = [];

  constructor(private readonly server: SocketClient) {}

  send(surfaceId: string, event: InputEvent): void {
    if (surfaceId !== this.surfaceId || this.batch.length >= MAX_BATCH || event.type === 'paste') this.flush();
    this.surfaceId = surfaceId;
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
