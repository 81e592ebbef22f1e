import { Box } from 'ink';
import type { ReactNode } from 'react';
import { contains } from '../../../base/geometry.ts';
import type { PopupView } from '../../../protocol/client-events.ts';
import type { KeyEvent, MouseEvent, PasteEvent, RawEvent } from '../../../vt/input/events.ts';
import { formatKey } from '../../../vt/input/key-names.ts';
import { type App, runActionById, useTheme } from '../app.ts';
import { Popover } from '../components/popover.tsx';
import type { Layer } from '../compositor/compositor.ts';
import { reportMouse } from '../input/pane-mouse.ts';
import { fixedAt, type RegionPlan } from '../regions/plan.ts';

/** After the prefix, whatever it is bound to: there must always be a way out. */
const CLOSE_KEY = 'x';
const LEAVE_KEYS = ['Escape', 'C-c', 'Enter', 'q'];

function Frame({ popup, closeKeys }: { popup: PopupView; closeKeys: string }): ReactNode {
  const theme = useTheme();
  const { title, exitCode, content } = popup;
  const hasEnded = exitCode !== null;
  return (
    <Popover
      flush
      title={title}
      color={exitCode ? theme.danger : theme.accent}
      status={hasEnded ? `exit ${exitCode}` : `${closeKeys} closes`}
      hints={hasEnded ? [['Escape', 'close']] : []}
    >
      <Box height={content.height} />
    </Popover>
  );
}

/** The program that the server runs over this client's panes. While there is one, it has the keys and the mouse. */
export class TerminalPopup {
  /** The prefix, which waits for the key after it. */
  private heldPrefix: KeyEvent | undefined;

  constructor(private readonly app: App) {}

  /** Its border. */
  plans(): RegionPlan[] {
    const { state, session, keyboard } = this.app;
    const { popup } = state;
    if (!popup || popup.frame.width === popup.content.width) return [];
    const content = <Frame popup={popup} closeKeys={`${keyboard.prefix} ${CLOSE_KEY}`} />;
    return [{ key: 'terminal-popup', content, dimsBelow: true, ...fixedAt(session.onHost(popup.frame)) }];
  }

  /** The program's cells, which never pass through Ink. */
  layers(): Layer[] {
    const { session } = this.app;
    return session.popupScreen ? [session.paneLayer(session.popupScreen)] : [];
  }

  close(): void {
    this.app.attempt(() => this.app.call('popup.close', {}));
  }

  /** False if no popup is open. Bindings are off, so that a picker gets C-j and a nested multiplexer its prefix. */
  takeKey(event: KeyEvent | PasteEvent | RawEvent): boolean {
    const { app, heldPrefix } = this;
    const { popup } = app.state;
    this.heldPrefix = undefined;
    if (!popup) return false;
    const { keymap } = app.keyboard;
    const name = event.type === 'key' ? formatKey(event) : '';
    const actionId = heldPrefix && keymap.actionFor([keymap.prefix, name])?.id;
    if ((heldPrefix && name === CLOSE_KEY) || (popup.exitCode !== null && LEAVE_KEYS.includes(name))) this.close();
    else if (actionId === 'session.detach') runActionById(app, actionId);
    else if (event.type === 'key' && name === keymap.prefix && !heldPrefix) this.heldPrefix = event;
    else {
      if (heldPrefix && name !== keymap.prefix) app.paneInput.send(popup.id, heldPrefix);
      app.paneInput.send(popup.id, event);
    }
    return true;
  }

  /** False if no popup is open. A stray click never ends a program. */
  takeMouse(event: MouseEvent): boolean {
    const { app } = this;
    const { popup } = app.state;
    if (!popup) return false;
    const isInside = contains(app.session.onHost(popup.content), event);
    if (popup.exitCode === null) {
      if (isInside || event.action === 'release')
        reportMouse(app, { content: popup.content, selectedTabId: popup.id }, event);
    } else if (!isInside && event.action === 'press' && event.button === 'left') this.close();
    return true;
  }
}
