import { Text } from 'ink';
import type { ClientState } from '../../../protocol/client-events.ts';
import type { InputEvent } from '../../../vt/input/events.ts';
import { MODIFIER_KEYS } from '../../../vt/input/key-codes.ts';
import { formatKey } from '../../../vt/input/key-names.ts';
import type { App } from '../app.ts';
import { Label } from '../components/label.tsx';
import { Popover } from '../components/popover.tsx';
import type { Resumption } from '../link/server-link.ts';
import { placeWithin, type RegionPlan } from '../regions/plan.ts';

/** A restart of the server is over by then, and is not worth a word. */
const QUIET_MS = 1000;
/** A new server that took longer may have new shells, after a reboot. Keys meant for an agent must not reach those. */
const SAME_PROGRAMS_MS = 15_000;
/** In keys and pasted characters. */
const MAX_HELD = 100_000;
const WIDTH = 60;

const isTyping = (event: InputEvent): boolean =>
  event.type === 'paste' || (event.type === 'key' && event.phase !== 'release' && !MODIFIER_KEYS.has(event.key));

/** Whether the popup or tab that had the keys has closed. */
function hasTargetClosed(before: ClientState, now: ClientState): boolean {
  if (before.popup) return now.popup?.id !== before.popup.id;
  const { selectedWorkspaceId, layout } = before;
  if (now.selectedWorkspaceId !== selectedWorkspaceId)
    return !now.workspaces.some(({ id }) => id === selectedWorkspaceId);
  const tabId = layout.panes.find(({ id }) => id === layout.focusedPaneId)?.selectedTabId;
  return !now.layout.panes.some(({ tabs }) => tabs.some(({ id }) => id === tabId));
}

/** The interface while there is no server: it keeps what is typed, says what is going on, and lets the person leave. */
export class Reconnecting {
  isShown = false;

  private held: InputEvent[] = [];
  private heldSize = 0;
  private since = 0;
  private stateBefore: ClientState | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly app: App) {}

  begin(since: number): void {
    if (this.timer) return;
    this.since = since;
    this.stateBefore = this.app.state;
    this.app.mouse.cancelDrag();
    this.timer = setTimeout(() => {
      this.isShown = true;
      this.heldChanged();
    }, QUIET_MS);
  }

  hold(events: InputEvent[]): void {
    for (const event of events) {
      // A click aims at a screen that may have changed. A release only ends what has begun.
      if (event.type === 'mouse' && event.action !== 'release') continue;
      this.heldSize += event.type === 'paste' ? event.text.length : 1;
      if (this.heldSize <= MAX_HELD || event.type !== 'paste') this.held.push(event);
      // Past the limit, only the last few keys are of use: they may be the way out.
      if (this.heldSize > MAX_HELD) this.held = this.held.slice(-16);
    }
    this.heldChanged();
  }

  /** Returns the input that is still to be handled. */
  end(resumption: Resumption): InputEvent[] {
    const { held } = this;
    const cause = this.causeToDrop(resumption);
    if (cause) this.app.notices.show(`${cause}, so what you typed while reconnecting was not sent`, 'error');
    clearTimeout(this.timer);
    this.timer = undefined;
    this.isShown = false;
    this.held = [];
    this.heldSize = 0;
    return cause ? held.filter(({ type }) => type === 'focus') : held;
  }

  plans(): RegionPlan[] {
    const { session, keyboard, theme } = this.app;
    const { outage } = session;
    if (!outage || !this.isShown) return [];
    const screen = session.host.size;
    const count = this.held.filter(isTyping).length;
    const kept =
      count === 0 ? 'What you type is kept until then.' : `${count} ${count === 1 ? 'key is' : 'keys are'} kept.`;
    const leave = keyboard.hintFor('session.detach');
    const content = (
      <Popover title={outage.host ? `Reconnecting to ${outage.host}` : 'Reconnecting'} color={theme.accent}>
        <Label wrap="wrap">
          {outage.reason?.replace(/^cannot reach \S+: /, '').slice(0, 3 * WIDTH) ?? 'Waiting for the server.'}
        </Label>
        <Text color={theme.muted}>
          {this.heldSize > MAX_HELD ? 'Too much was typed to keep.' : kept}
          {leave && ` ${leave} detaches.`}
        </Text>
      </Popover>
    );
    const place: RegionPlan['place'] = (size) =>
      placeWithin(screen, size, { x: Math.floor((screen.width - size.width) / 2), y: 1 });
    return [{ key: 'reconnecting', content, width: Math.min(WIDTH, screen.width), place }];
  }

  private causeToDrop({ isNewServer, lostInput }: Resumption): string | undefined {
    // A part of what was typed could do something else than the whole.
    if (lostInput || this.heldSize > MAX_HELD) return 'There was too much to keep';
    if (!this.held.some(isTyping)) return undefined;
    const mayHaveRebooted = this.app.session.server.remote?.startedServer || Date.now() - this.since > SAME_PROGRAMS_MS;
    if (isNewServer && mayHaveRebooted) return 'The server has been restarted';
    return this.stateBefore && hasTargetClosed(this.stateBefore, this.app.state) ? 'The program has ended' : undefined;
  }

  private heldChanged(): void {
    if (!this.isShown) return;
    const { session, keyboard, state } = this.app;
    const chord = keyboard.keymap.chordOf('session.detach');
    const last = this.held.filter(isTyping).slice(-(chord?.length ?? 1));
    const names = [...keyboard.pending, ...last.map((event) => (event.type === 'key' ? formatKey(event) : ''))];
    if (chord?.every((key, index) => key === names.at(index - chord.length))) {
      session.end({ message: `detached (from session ${state.window.name})`, code: 0 });
    }
    session.invalidate();
  }
}
