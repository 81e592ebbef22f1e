import type { DragView } from '../dragging/destinations.ts';
import type { Session } from '../session.ts';

const FLASH_MS = 600;
const MINUTE_MS = 60_000;

/** What one client keeps about its tab rows and sidebar, beyond the server's state. */
export class Chrome {
  drag: DragView | undefined;
  flashing: { paneId: string; workspaceId: string } | undefined;
  /** The host terminal has the keyboard, as far as we know. */
  hostFocused = true;

  private flashTimer: NodeJS.Timeout | undefined;
  private minuteTimer: NodeJS.Timeout | undefined;

  constructor(private readonly session: Session) {}

  /** The workspace whose row flashes in place of a pane that is not shown. */
  get flashingOutOfSight(): string | undefined {
    const { flashing } = this;
    return this.session.visiblePanes.some(({ id }) => id === flashing?.paneId) ? undefined : flashing?.workspaceId;
  }

  setHostFocused(focused: boolean): void {
    this.hostFocused = focused;
    this.session.reportHost({ focused });
  }

  /** For what shows an elapsed time. With none on the screen, no timer runs. */
  redrawInAMinute(): void {
    this.minuteTimer ??= setTimeout(() => {
      this.minuteTimer = undefined;
      this.session.invalidate();
    }, MINUTE_MS);
  }

  flash(place: Chrome['flashing']): void {
    this.flashing = place;
    clearTimeout(this.flashTimer);
    if (place) this.flashTimer = setTimeout(() => this.flash(undefined), FLASH_MS);
    this.session.invalidate();
  }
}
