import type { KeyEvent, PasteEvent, RawEvent } from '../../vt/input/events.ts';
import { MODIFIER_KEYS } from '../../vt/input/key-codes.ts';
import { formatKey, parseTmuxKey } from '../../vt/input/key-names.ts';
import { runAction } from '../actions/action.ts';
import { actionById, actionForKey } from '../actions/index.ts';
import { type KeyPress, keyPressOf } from '../ink/keys.ts';
import type { App } from '../ui/app.ts';

/** After an action that repeats, such as a resize, its key works again without the prefix for this long. */
const REPEAT_MS = 500;
const DEFAULT_PREFIX = 'C-b';

/** Decides who gets a key: a drag, a popup, a binding, or the focused program. Only the prefix is taken from programs. */
export class Keyboard {
  /** The prefix has been pressed, and the next key is ours. */
  isArmed = false;

  private repeatsUntil = 0;
  private known = { setting: '', name: DEFAULT_PREFIX };
  /** Keys whose press was ours, so that a program that hears releases does not hear theirs. */
  private readonly taken = new Set<string>();

  constructor(private readonly app: App) {}

  get prefix(): string {
    const setting = this.app.state.settings['shortcuts.prefix'];
    if (setting !== this.known.setting) {
      const key = parseTmuxKey(setting);
      this.known = { setting, name: key ? formatKey(key) : DEFAULT_PREFIX };
    }
    return this.known.name;
  }

  /** The keys that run an action, such as `C-b %`. Empty if it has none. */
  hintFor(actionId: string): string {
    const [key] = actionById(actionId).keys;
    return key ? `${this.prefix} ${key}` : '';
  }

  handle(event: KeyEvent | PasteEvent | RawEvent): void {
    if (event.type === 'key' && (event.phase === 'release' || MODIFIER_KEYS.has(event.key))) {
      if (!this.taken.delete(event.unshifted ?? event.key) && !this.app.popups.top) this.toProgram(event);
      return;
    }
    const isOurs = this.take(event) || this.app.history.takeKey(event);
    if (event.type === 'key' && isOurs) this.taken.add(event.unshifted ?? event.key);
    else if (event.type === 'key') this.taken.delete(event.unshifted ?? event.key);
    if (!isOurs) this.toProgram(event);
  }

  private take(event: KeyEvent | PasteEvent | RawEvent): boolean {
    const { app } = this;
    const name = event.type === 'key' ? formatKey(event) : undefined;
    if (name === 'Escape' && app.mouse.cancelDrag()) return true;
    if (app.popups.top) {
      if (event.type !== 'raw') this.pressInPopup(keyPressOf(event));
      return true;
    }

    const wasArmed = this.isArmed;
    const mayRepeat = this.repeatsUntil > 0 && performance.now() < this.repeatsUntil;
    this.isArmed = !wasArmed && name === this.prefix;
    this.repeatsUntil = 0;
    if (this.isArmed) return true;
    // The prefix twice sends it.
    if (!name || name === this.prefix || !(wasArmed || mayRepeat)) return false;

    const action = actionForKey(name);
    if (!wasArmed && !action?.repeats) return false;
    if (action?.repeats) this.repeatsUntil = performance.now() + REPEAT_MS;
    // What was typed before the prefix goes first.
    app.paneInput.flush();
    if (action) app.attempt(() => runAction(app, action));
    return true;
  }

  pressInPopup(key: KeyPress): void {
    const { app } = this;
    app.session.layOut();
    const popup = app.popups.top;
    if (popup && !app.regions.get(popup.key)?.press(key) && (key.name === 'Escape' || key.name === 'C-c'))
      popup.close();
  }

  private toProgram(event: KeyEvent | PasteEvent | RawEvent): void {
    this.app.paneInput.send(this.app.session.focusedPane.selectedTabId, event);
  }
}
