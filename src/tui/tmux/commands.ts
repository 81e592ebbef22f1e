import type { ClientEvent } from '../../protocol/client-events.ts';
import { actionIdFor, readBinding } from '../../protocol/tmux/keys.ts';
import { parseTmuxKey } from '../../vt/input/key-names.ts';
import { runActionById } from '../actions/action.ts';
import { openPicker } from '../components/picker.tsx';
import { announceCopy } from '../copy/clipboard.ts';
import type { HistoryView } from '../copy/history-view.ts';
import type { App } from '../ui/app.ts';
import { copyCommand } from './copy-commands.ts';
import { answerRequest } from './requests.ts';

/** What is typed after a command waits for it, so that it reaches the pane that it made, but no longer than this. */
const MAX_HOLD_MS = 2000;
const OUTPUT_WIDTH = 140;
const LOCAL_COPY_COMMAND = /^send(?:-keys)? -X ([a-z-]+)$/;

/** Runs the tmux commands that a person binds or types, and serves what commands ask of this client. */
export class TmuxCommands {
  private readonly holds = new Set<() => void>();

  constructor(private readonly app: App) {}

  /** For a bound key. A command that an action or the client itself can do starts no process. */
  runBound(command: string): unknown {
    const { app } = this;
    const actionId = actionIdFor(command);
    if (actionId) return runActionById(app, actionId);
    const prefix = command === 'send-prefix' && parseTmuxKey(app.keyboard.prefix);
    if (prefix) return app.paneInput.send(app.session.focusedPane.selectedTabId, prefix);
    return this.run(command);
  }

  /** Runs it on the server's machine, and shows what it prints. */
  async run(command: string): Promise<void> {
    const { app } = this;
    const running = app.session.server.call('client.run_tmux', { command });
    this.holdInputFor(running);
    const { failed, stdout, stderr } = await running;
    if (stdout.trim()) this.showOutput(command, stdout);
    if (stderr.trim()) app.notices.show(stderr.trim(), failed ? 'error' : 'info');
  }

  /** False if the person has not bound that key of copy mode. */
  pressInCopyMode(view: HistoryView, key: string): boolean {
    const { app } = this;
    const table = view.port.keys === 'vi' ? 'copy-mode-vi' : 'copy-mode';
    const binding = app.state.settings['shortcuts.tmuxBindings'][`${table} ${key}`];
    if (binding === undefined || view.copyKeys.awaitsText) return false;
    const count = view.copyKeys.takeCount();
    if (binding === null) return true;
    const { command } = readBinding(binding);
    const local = copyCommand(LOCAL_COPY_COMMAND.exec(command)?.[1] ?? '', '', count);
    app.attempt(() => (local ? app.holdInput(() => local(view)) : this.runBound(command)));
    return true;
  }

  handleEvent(event: ClientEvent): void {
    const needsKeys =
      event.event === 'client.request'
        ? event.request.kind !== 'copy' && event.request.kind !== 'message'
        : event.event === 'client.state' && event.state.popup;
    if (event.event === 'client.request') void answerRequest(this.app, event.id, event.request);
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
