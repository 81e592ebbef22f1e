import { numberOf } from '../../../../protocol/tmux/snapshot.ts';
import { inSession, inWindow } from '../../../../protocol/tmux/target.ts';
import { safeText } from '../../../../vt/safe-text.ts';
import type { Control, Notice } from './server.ts';
import type { Tmux } from './tmux.ts';

/* The lines of control mode that start with `%`. */

const BACKSLASH = 0x5c;
const ZERO = 0x30;

/** Control characters and backslashes are written in octal. Other bytes stay, even if they are half a character. */
export function outputLine(start: string, bytes: Uint8Array): Buffer {
  const line = Buffer.allocUnsafe(start.length + 4 * bytes.length + 1);
  let at = line.write(start, 'latin1');
  for (const byte of bytes) {
    if (byte >= 0x20 && byte !== BACKSLASH) {
      line[at++] = byte;
      continue;
    }
    line[at++] = BACKSLASH;
    for (let shift = 6; shift >= 0; shift -= 3) line[at++] = ZERO + ((byte >> shift) & 7);
  }
  line[at++] = 0x0a;
  return Buffer.from(line.subarray(0, at));
}

/** Undefined if that client is told nothing of it. */
export function notification(notice: Notice, control: Control, tmux: Tmux): string | undefined {
  const { sessions } = tmux.snapshot;
  const own = sessions.find(({ id }) => id === control.sessionId);
  const linked = own?.workspaces.find(({ id }) => id === notice.window?.id);
  const windowId = `@${notice.window && numberOf(notice.window)}`;
  const kind = linked ? 'window' : 'unlinked-window';
  const ofSession = (id: string | undefined, format: string): string | undefined => {
    const place = inSession(sessions.find((session) => session.id === id));
    return place && safeText(tmux.expand(format, place));
  };
  switch (notice.name) {
    case 'session-created':
    case 'session-closed':
      return '%sessions-changed';
    case 'session-renamed':
      return ofSession(notice.session?.id, '%session-renamed #{session_id} #S');
    case 'session-window-changed':
      return ofSession(notice.session?.id, '%session-window-changed #{session_id} #{window_id}');
    case 'window-linked':
      return `%${kind}-add ${windowId}`;
    case 'window-unlinked':
      return own && `%${kind}-close ${windowId}`;
    case 'window-renamed':
      return `%${kind}-renamed ${windowId} ${safeText(notice.window?.title ?? '')}`;
    case 'window-pane-changed': {
      const place = tmux.findIfAny(notice.window?.id, 'window');
      return place && `%window-pane-changed ${windowId} %${numberOf(place.surface)}`;
    }
    case 'window-layout-changed': {
      const format = '%layout-change #{window_id} #{window_layout} #{window_visible_layout} #{window_raw_flags}';
      return own && linked && tmux.expand(format, inWindow(own, linked));
    }
    case 'pane-mode-changed':
      return `%pane-mode-changed %${notice.surface && numberOf(notice.surface)}`;
    case 'paste-buffer-changed':
    case 'paste-buffer-deleted':
      return `%${notice.name} ${notice.buffer}`;
    case 'client-detached':
      return notice.client === control.name ? undefined : `%client-detached ${notice.client}`;
    case 'client-session-changed': {
      const start = notice.client === control.name ? '%session-changed' : `%client-session-changed ${notice.client}`;
      return ofSession(
        tmux.server.clients.find(({ name }) => name === notice.client)?.sessionId,
        `${start} #{session_id} #S`,
      );
    }
    default:
      return undefined;
  }
}
