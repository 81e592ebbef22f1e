import { expect } from 'vitest';
import { agentOf } from '../../../src/agents/index.ts';
import type { attachViewer } from '../../server/viewer.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import type { Driver, Keys } from './driver.ts';
import type { Model, Step } from './model.ts';
import { boxState, type Expected, keepScreen } from './screens.ts';

/** Agents take keys that come closer together than this for a paste, or a chord. */
const BETWEEN_KEYS_MS = 250;
const pause = () => new Promise((resolve) => setTimeout(resolve, BETWEEN_KEYS_MS));
let count = 0;

/** A terminal for one real agent, worked as a person or a script would. */
export class AgentPane {
  readonly target: { surface_id: string };
  /** To show after a failure. */
  lastScreen = '';
  lastOutcome: unknown;

  constructor(
    private readonly desk: { box: Sandbox; model: Model; viewer: Awaited<ReturnType<typeof attachViewer>> },
    readonly driver: Driver,
    readonly surface_id: string,
    readonly workspace_id: string,
  ) {
    this.target = { surface_id };
  }

  async launch(more = ''): Promise<void> {
    const { id, flags } = this.driver;
    await this.desk.box.call('surface.send_text', {
      ...this.target,
      text: `${agentOf(id).command} ${flags} ${more}\n`,
    });
  }

  async screen(): Promise<string> {
    this.lastScreen = (await this.desk.box.call('surface.read_text', this.target)).text;
    return this.lastScreen;
  }

  async press(keys: Keys = []): Promise<void> {
    const send = (...words) => this.desk.box.ok('send-keys', '-t', this.surface_id, ...words);
    for (const key of keys) {
      await pause();
      if (key.startsWith('/')) {
        await send('-l', key);
        await expect.poll(this.reading).toMatchObject({ box: 'filled' });
        await pause();
      }
      await send(...(key.startsWith('/') ? ['Enter'] : key.split(' ')));
    }
  }

  /** Presses the keys that answer a dialog. One that has only just opened may ignore them, so they may be repeated. */
  async answer(keys: Keys): Promise<void> {
    const hasClosed = async () => (await this.reading()).bucket !== 'blocked';
    await expect.poll(hasClosed).toBe(false);
    for (let tries = 0; !(await hasClosed()); tries++) {
      expect(tries, 'tries to answer').toBeLessThan(5);
      await this.press(keys);
      await expect
        .poll(hasClosed, { timeout: 4000 })
        .toBe(true)
        .catch(() => {});
    }
  }

  /** Gives the model a script, and returns a prompt that asks for it. */
  script(...steps: Step[]): string {
    return this.desk.model.script(`Do task ${++count}.`, ...steps);
  }

  /** `programa prompt-agent`, with its exit code and output. */
  async prompt(text: string, ...flags: string[]) {
    const words = ['--surface', this.surface_id, '--timeout', '200', ...flags, '--', text];
    this.lastOutcome = 'the prompt has not returned';
    const outcome = await this.desk.box.run('prompt-agent', ...words);
    this.lastOutcome = outcome;
    return outcome;
  }

  /** Expects that a prompt is refused with that code and reason, and that the screen keeps none of it. */
  async refuses(code: string, reason: string, timeout_ms = 60_000): Promise<void> {
    const text = 'This must never be typed';
    const failure = await this.desk.box
      .call('agent.prompt', { ...this.target, text, timeout_ms })
      .catch((error) => error);
    expect(failure).toMatchObject({ code, data: { reason, sent: false } });
    expect(await this.screen()).not.toContain('never be typed');
  }

  /** Waits until the sidebar's row says so. */
  reaches(state: string | null, more = {}): Promise<void> {
    return this.desk.viewer.shows(this.workspace_id, { agent: state && { provider: this.driver.id, state, ...more } });
  }

  async notifications(): Promise<string[]> {
    const { notifications } = await this.desk.box.call('notification.list', { workspace_id: this.workspace_id });
    return notifications.map(({ subtitle, body }) => [subtitle, body].filter(Boolean).join(': '));
  }

  readonly reading = async () => {
    const agent = this.driver.id;
    const { bucket, input_box } = await this.desk.box.call('agent.detection.classify', { ...this.target, agent });
    return { bucket, box: boxState(input_box) };
  };

  /** Waits until the manifest reads the screen like this. With `--capture`, the screen is kept for the quick tests. */
  async shows(name: string, expected: Expected): Promise<void> {
    const wanted = expected.bucket ? expected : { box: expected.box };
    await expect.poll(this.reading).toMatchObject(wanted);
    if (!process.env.AGENTS_CAPTURE || process.env.WITHOUT_HOOKS) return;
    await pause();
    await expect.poll(this.reading).toMatchObject(wanted);
    const { box } = this.desk;
    const format = '#{pane_width} #{pane_height} #{cursor_x} #{cursor_y} #{cursor_flag} #{pane_title}';
    const [cols, rows, x, y, visible, ...title] = (await box.ok('tmux', 'display', '-p', '-t', this.surface_id, format))
      .trim()
      .split(' ');
    const drawn = (await box.ok('capture-pane', '-p', '-e', '-t', this.surface_id)).replace(/\n$/, '').split('\n');
    const cursor = `\x1b[${Number(y) + 1};${Number(x) + 1}H\x1b[?25${visible === '1' ? 'h' : 'l'}`;
    // Colours make up most of a capture, and no manifest can see them.
    const plain = drawn.map((row) =>
      row.replace(/\x1b\[[34]8;[\d;]*m|\x1b\[[34]9m|\x1b\]8;[^\x07\x1b]*(\x07|\x1b\\)/g, '').trimEnd(),
    );
    const size = { cols: Number(cols), rows: Number(rows) };
    keepScreen(this.driver.id, name, { expected, title: title.join(' '), size, rows: [...plain, cursor] });
  }
}
