import type { InputEvent, KeyEvent } from '../../../vt/input/events.ts';
import type { ServerLink } from '../link/server-link.ts';
import type { Session } from '../session.ts';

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
  private readonly server: ServerLink;

  constructor(private readonly session: Session) {
    this.server = session.server;
    this.server.onEcho = (character) => {
      if (this.runRevision === session.revision) session.showEcho(character);
    };
  }

  /** A character goes where the one before it went, if nothing has changed. True if it was sent. */
  continueRun(event: InputEvent): boolean {
    if (this.runRevision !== this.session.revision || !isPlainCharacter(event)) return false;
    this.server.type(this.surfaceId, event);
    return true;
  }

  endRun(): void {
    this.runRevision = -1;
  }

  send(surfaceId: string, event: InputEvent): void {
    if (surfaceId !== this.surfaceId || this.batch.length >= MAX_BATCH || event.type === 'paste') this.flush();
    this.surfaceId = surfaceId;
    this.runRevision = isPlainCharacter(event) ? this.session.revision : -1;
    if (event.type === 'paste') this.server.send({ surfaceId, events: [event] });
    else this.batch.push(event);
  }

  flush(): void {
    if (this.batch.length === 0) return;
    this.server.send({ surfaceId: this.surfaceId, events: this.batch });
    this.batch = [];
  }
}
