import type { ClientEvent, PaneView } from '../../../protocol/client-events.ts';
import type { ParamsOf } from '../../../protocol/methods/index.ts';
import { COMMAND_NAMES } from '../../../protocol/tmux/command-names.ts';
import { actionIdFor, readBinding } from '../../../protocol/tmux/keys.ts';
import type { KeyEvent, MouseEvent, PasteEvent, RawEvent } from '../../../vt/input/events.ts';
import { parseTmuxKey } from '../../../vt/input/key-names.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import { type App, type Captor, type Feature, runActionById } from '../../core/app.ts';
import { openPicker } from '../../core/components/picker.tsx';
import type { PickerItem } from '../../core/components/picker-source.ts';
import { keyPressOf } from '../../core/ink/keys.ts';
import { mouseInPane } from '../../core/input/pane-mouse.ts';
import type { HistoryViews } from '../copy/history-views.ts';
import { copyCommand } from './copy-commands.ts';
import { mouseKeyOf } from './mouse-keys.ts';
import { answerRequest } from './requests.ts';

/** What is typed after a command waits for it, so that it reaches the pane that it made, but no longer than this. */
const MAX_HOLD_MS = 2000;
const OUTPUT_WIDTH = 140;
const LOCAL_COPY_COMMAND = /^send(?:-keys)? -X ([a-z-]+)$/;

const copyTable = (keys: string): string => (keys === 'vi' ? 'copy-mode-vi' : 'copy-mode');

/** Runs the tmux commands that a person binds or types, and serves what commands ask of this client. */
class TmuxCommands {
  private readonly holds = new Set<() => void>();
  /** The press that `send-keys -M` has passed on. */
  private passed: MouseEvent | undefined;

  constructor(
    private readonly app: App,
    private readonly history: HistoryViews,
  ) {}

  /** For a bound key. A command that an action or the client itself can do needs no answer from the server. */
  runBound(command: string): unknown {
    const { app } = this;
    const actionId = actionIdFor(command);
    if (actionId) return runActionById(app, actionId);
    const prefix = command === 'send-prefix' && parseTmuxKey(app.keyboard.prefix);
    if (prefix) return app.paneInput.send(app.session.focusedPane.selectedTabId, prefix);
    return this.run({ command });
  }

  /** Runs it on the server's machine, and shows what it prints. */
  async run(params: ParamsOf<'client.run_tmux'>, passMouse?: () => void): Promise<void> {
    const { app } = this;
    const running = app.session.server.call('client.run_tmux', params);
    this.holdInputFor(running);
    const { failed, stdout, stderr, passes_mouse } = await running;
    if (passes_mouse) passMouse?.();
    if (stdout.trim()) this.showOutput(params.command, stdout);
    if (stderr.trim()) app.notices.show(stderr.trim(), failed ? 'error' : 'info');
  }

  /** False unless the focused pane is in copy mode, and the person has bound that key there. */
  pressInCopyMode(event: KeyEvent | PasteEvent | RawEvent): boolean {
    const { app } = this;
    const view = this.history.of(app.session.focusedPane);
    if (!view?.port.keys || event.type === 'raw') return false;
    const table = copyTable(view.port.keys);
    const binding = app.state.settings['shortcuts.tmuxBindings'][`${table} ${keyPressOf(event).name}`];
    if (binding === undefined || view.copyKeys.awaitsText) return false;
    const count = view.copyKeys.takeCount();
    app.session.invalidate();
    if (binding === null) return true;
    const { command } = readBinding(binding);
    const local = copyCommand(LOCAL_COPY_COMMAND.exec(command)?.[1] ?? '', '', count);
    app.attempt(() => (local ? app.holdInput(() => local(view)) : this.runBound(command)));
    return true;
  }

  /** Undefined unless the person has bound that press. */
  pressMouse(pane: PaneView, event: MouseEvent, clicks: number): Captor | undefined {
    const { app } = this;
    const key = event !== this.passed && mouseKeyOf(event, clicks);
    if (!key) return undefined;
    const view = this.history.of(pane);
    const table = view
      ? copyTable(view.port.keys ?? app.state.settings['terminal.modeKeys'])
      : app.keyboard.keymap.rootTable;
    const binding = app.state.settings['shortcuts.tmuxBindings'][`${table} ${key}`];
    if (!binding) return undefined;
    const { x, y } = app.session.onHost(pane.content);
    const mouse = { surface_id: pane.selectedTabId, x: event.x - x, y: event.y - y };
    let captor: Captor | undefined;
    const pass = (): void => {
      this.passed = event;
      captor = mouseInPane(app, pane, event, clicks);
      app.paneInput.flush();
    };
    app.attempt(() => this.run({ command: readBinding(binding).command, mouse }, pass));
    return (next) => captor?.(next);
  }

  handleEvent(event: ClientEvent): void {
    const needsKeys =
      event.event === 'client.request'
        ? !['copy', 'message', 'table'].includes(event.request.kind)
        : event.event === 'client.state' && event.state.popup;
    if (event.event === 'client.request') void answerRequest(this.history, event.id, event.request);
    if (needsKeys) for (const release of this.holds) release();
  }

  private holdInputFor(work: Promise<unknown>): void {
    const hold = new Promise<void>((resolve) => {
      const release = (): void => {
        clearTimeout(timer);
        this.holds.delete(release);
        resolve();
      };
      const timer = setTimeout(release, MAX_HOLD_MS);
      this.holds.add(release);
      work.then(release, release);
    });
    void this.app.holdInput(() => hold);
  }

  private showOutput(command: string, output: string): void {
    const { app } = this;
    const lines = output.trimEnd().split('\n');
    if (lines.length === 1) {
      app.notices.show(output.trim());
      return;
    }
    const items = lines.map((label) => ({ label, run: () => announceCopy(app, label) }));
    openPicker(app, { title: command, placeholder: 'Type to narrow', verb: 'copy', width: OUTPUT_WIDTH, items });
  }
}

/** What starts like a tmux command comes first, unless it is plain words. */
function withTmuxCommand(
  found: readonly PickerItem[],
  query: string,
  run: (command: string) => unknown,
): readonly PickerItem[] {
  const command = query.trim().replace(/^(:|tmux )\s*/, '');
  const [word = ''] = command.split(/\s/);
  const isWhole = COMMAND_NAMES.some(({ name, aliases }) => name === word || aliases.includes(word));
  const isShortened =
    (word !== command || word.includes('-')) && COMMAND_NAMES.some(({ name }) => name.startsWith(word));
  if (!isWhole && !isShortened) return found;
  // `new tab` and `split right` start like commands too.
  const isPlain = !/-|^\s*(:|tmux )/.test(query) && found.some(({ label }) => label.toLowerCase().includes(word));
  const item = { label: command, glyph: ':', hint: 'tmux', run: () => run(command) };
  return isPlain ? [...found, item] : [item, ...found];
}

export interface Tmux extends Feature {
  /** Adds what is typed to the palette's list, if it is a tmux command. */
  amendPalette(found: readonly PickerItem[], query: string): readonly PickerItem[];
}

export function tmuxFeature(app: App, { copy }: { copy: { history: HistoryViews } }): Tmux {
  const commands = new TmuxCommands(app, copy.history);
  return {
    runCommand: (command) => commands.runBound(command),
    takeKey: (event) => commands.pressInCopyMode(event),
    takeMouse: (pane, event, clicks) => commands.pressMouse(pane, event, clicks),
    onEvent: (event) => commands.handleEvent(event),
    amendPalette: (found, query) =>
      withTmuxCommand(found, query, (command) => commands.run({ command, is_typed: true })),
  };
}
