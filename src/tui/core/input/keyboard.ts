import { isDeepStrictEqual } from 'node:util';
import { MAX_PASTE_BYTES, pasteTooLongError } from '../../../protocol/request-limits.ts';
import type { Settings } from '../../../protocol/settings.ts';
import type { KeyEvent, PasteEvent, RawEvent } from '../../../vt/input/events.ts';
import { MODIFIER_KEYS } from '../../../vt/input/key-codes.ts';
import { formatKey } from '../../../vt/input/key-names.ts';
import { type App, actionsOf, type Keys, keymapOf, runAction } from '../app.ts';
import { type KeyPress, keyPressOf } from '../ink/keys.ts';
import { showsTerminal } from '../panes/pane-body.ts';
import type { TerminalPopup } from '../popups/terminal-popup.tsx';
import type { Chord, Keymap } from './keymap.ts';

/** After an action that repeats, such as a resize, its key works again without the prefix for this long. */
const REPEAT_MS = 500;
/** Someone who knows the key has pressed it by then, and never sees the choices. */
const PAUSE_MS = 600;

const tableOf = (lead: string | undefined): string | undefined => /^\[(.+)\]$/.exec(lead ?? '')?.[1];

/** Decides who gets a key: a drag, a popup, a binding, or the focused program. */
export class Keyboard implements Keys {
  pending: Chord = [];
  hasPaused = false;

  private pauseTimer: NodeJS.Timeout | undefined;
  private repeat: { lead: Chord; until: number } | undefined;
  private known: { settings: Settings; keymap: Keymap<App> } | undefined;
  /** Keys whose press was ours, so that a program that hears releases does not hear theirs. */
  private readonly taken = new Set<string>();

  constructor(
    private readonly app: App,
    private readonly terminalPopup: TerminalPopup,
  ) {}

  get keymap(): Keymap<App> {
    const { settings, tmux } = this.app.state;
    const rootTable = tmux?.keyTable ?? 'root';
    const known = this.known?.keymap.rootTable === rootTable ? this.known : undefined;
    if (known?.settings === settings) return known.keymap;
    const isSame = known && isDeepStrictEqual(known.settings, settings);
    const keymap = isSame ? known.keymap : keymapOf(actionsOf(this.app.features), settings, rootTable);
    this.known = { settings, keymap };
    return keymap;
  }

  get prefix(): string {
    return this.keymap.prefix;
  }

  /** What is wrong with the person's bindings. */
  get warnings(): string[] {
    const { bindingLines } = this.app.state;
    return this.keymap.problems.map(
      ({ actionId, message }) => `settings.json line ${bindingLines[actionId]}: ${actionId}: ${message}`,
    );
  }

  hintFor(actionId: string): string {
    return this.keymap.chordOf(actionId)?.join(' ') ?? '';
  }

  handle(event: KeyEvent | PasteEvent | RawEvent): void {
    if (event.type === 'key' && (event.phase === 'release' || MODIFIER_KEYS.has(event.key))) {
      if (!this.taken.delete(event.unshifted ?? event.key) && !this.app.popups.top) this.toProgram(event);
      return;
    }
    if (event.type === 'paste' && Buffer.byteLength(event.text) > MAX_PASTE_BYTES) {
      this.app.notices.show(`Nothing was pasted: ${pasteTooLongError().message}`, 'error');
      return;
    }
    const isOurs = this.take(event) || this.toBody(event) || this.app.features.some(({ takeKey }) => takeKey?.(event));
    if (event.type === 'key' && isOurs) this.taken.add(event.unshifted ?? event.key);
    else if (event.type === 'key') this.taken.delete(event.unshifted ?? event.key);
    if (!isOurs) this.toProgram(event);
  }

  pressInPopup(key: KeyPress): boolean {
    const { app } = this;
    app.session.layOut();
    const popup = app.popups.top;
    if (!popup) return false;
    if (app.regions.get(popup.key)?.press(key)) return true;
    const closes = key.name === 'Escape' || key.name === 'C-c';
    if (closes) popup.close();
    return closes;
  }

  enterTable(name: string): void {
    this.disarm();
    const lead = this.keymap.leadOf(name);
    if (lead.length > 0) this.arm(lead, false);
  }

  disarm(): void {
    this.repeat = undefined;
    if (this.pending.length === 0) return;
    clearTimeout(this.pauseTimer);
    this.pending = [];
    this.hasPaused = false;
    this.reportTable();
    this.app.session.invalidate();
  }

  private take(event: KeyEvent | PasteEvent | RawEvent): boolean {
    const { app } = this;
    const name = event.type === 'key' ? formatKey(event) : undefined;
    if (name === 'Escape' && app.mouse.cancelDrag()) return true;
    if (app.popups.top) {
      this.disarm();
      if (event.type === 'raw' || this.pressInPopup(keyPressOf(event)) || name !== this.prefix) return true;
      // So that a key can be tried straight from the help.
      while (app.popups.top) app.popups.top.close();
    }
    if (this.terminalPopup.takeKey(event)) return true;
    if (name !== undefined) return this.takeBound(name);
    this.disarm();
    return false;
  }

  private takeBound(name: string): boolean {
    const { app, keymap, pending, repeat, hasPaused } = this;
    this.disarm();
    const isRepeat = repeat && performance.now() < repeat.until && keymap.actionFor([...repeat.lead, name])?.repeats;
    const lead = isRepeat ? repeat.lead : pending;
    if (lead.length === 0 && name !== keymap.prefix && name === app.state.tmux?.prefix2)
      return this.takeBound(keymap.prefix);
    if (lead.length === 0 && !keymap.begins(name)) return false;

    const chord = [...lead, name];
    const action = keymap.actionFor(chord);
    const repeatMs = app.state.tmux?.repeatMs ?? REPEAT_MS;
    if (action) {
      const again = { lead, until: performance.now() + repeatMs };
      if (action.repeats && lead.length > 0) this.repeat = again;
      // What was typed before goes first.
      app.paneInput.flush();
      app.attempt(async () => {
        await runAction(app, action);
        // Keys that waited for a slow command were still pressed in time.
        again.until = performance.now() + repeatMs;
      });
    } else if (lead.length === 0 || keymap.following(chord).length > 0) {
      this.arm(chord, hasPaused);
    } else if (lead.length === 1 && lead[0] === name) {
      // The prefix twice sends it.
      return false;
    } else if (tableOf(lead[0])) {
      // As in tmux, the root table gets a turn, but the program does not.
      this.takeBound(name);
    }
    return true;
  }

  private arm(chord: Chord, hasPaused: boolean): void {
    const { session } = this.app;
    this.pending = chord;
    this.hasPaused = hasPaused;
    this.reportTable();
    this.pauseTimer = setTimeout(() => {
      this.hasPaused = true;
      session.invalidate();
    }, PAUSE_MS);
    session.invalidate();
  }

  /** For a status line that shows `#{client_prefix}`. */
  private reportTable(): void {
    const { state, session } = this.app;
    const [first = ''] = this.pending;
    if (state.statusLine) session.server.tell('client.key_table', { name: first && (tableOf(first) ?? 'prefix') });
  }

  private toBody(event: KeyEvent | PasteEvent | RawEvent): boolean {
    const { bodies, session } = this.app;
    if (showsTerminal(session.focusedPane)) return false;
    if (event.type !== 'raw') bodies.press(session.focusedPane, keyPressOf(event));
    return true;
  }

  private toProgram(event: KeyEvent | PasteEvent | RawEvent): void {
    const { popupScreen, focusedPane } = this.app.session;
    this.app.paneInput.send((popupScreen ?? focusedPane).selectedTabId, event);
  }
}
