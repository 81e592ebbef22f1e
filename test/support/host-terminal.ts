import xterm from '@xterm/headless';
import { type IPty, spawn } from 'node-pty';
import { encodeInput } from '../../src/vt/input/encode.ts';
import { parseTmuxKey } from '../../src/vt/input/key-names.ts';
import { unicodeProvider } from '../../src/vt/width.ts';
import { DEFAULT_INPUT_MODES } from './input-modes.ts';

const WAIT_TIMEOUT_MS = 30_000;
const BUTTONS = { left: 0, middle: 1, right: 2, none: 3, wheelUp: 64, wheelDown: 65, wheelLeft: 66, wheelRight: 67 };

type Point = { x: number; y: number };
type Button = keyof typeof BUTTONS;

/** A stock xterm.js, with none of the product's changes but its width rule. */
export function createEmulator(cols: number, rows: number): xterm.Terminal {
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true, logLevel: 'off' });
  emulator.unicode.register(unicodeProvider);
  emulator.unicode.activeVersion = unicodeProvider.version;
  return emulator;
}

/** The person's terminal: a real PTY, read by an emulator. */
export class HostTerminal {
  readonly emulator: xterm.Terminal;
  readonly exitCode: Promise<number>;
  readonly pty: IPty;
  /** Everything that the program has written. */
  output = '';
  private exited = false;
  private readonly watchers = new Set<() => void>();

  constructor(
    program: string,
    args: string[],
    options: { cols: number; rows: number; cwd: string; env: NodeJS.ProcessEnv },
  ) {
    const env = Object.fromEntries(Object.entries(options.env).filter(([, value]) => value !== undefined));
    this.emulator = createEmulator(options.cols, options.rows);
    this.pty = spawn(program, args, { ...options, env });
    this.emulator.onData((reply) => this.type(reply));
    this.pty.onData((data) => {
      this.output += data;
      this.emulator.write(data, () => {
        if (!this.emulator.modes.synchronizedOutputMode) for (const check of this.watchers) check();
      });
    });
    this.exitCode = new Promise((resolve) => {
      this.pty.onExit(({ exitCode, signal }) => {
        this.exited = true;
        this.emulator.write('', () => resolve(signal ? 128 + signal : exitCode));
      });
    });
  }

  get rows(): string[] {
    const buffer = this.emulator.buffer.active;
    return Array.from(
      { length: this.emulator.rows },
      (_, y) =>
        buffer
          .getLine(buffer.baseY + y)
          ?.translateToString()
          .trimEnd() ?? '',
    );
  }

  get screen(): string {
    return this.rows.join('\n');
  }

  get cursor(): Point {
    return { x: this.emulator.buffer.active.cursorX, y: this.emulator.buffer.active.cursorY };
  }

  cell({ x, y }: Point): xterm.IBufferCell {
    const buffer = this.emulator.buffer.active;
    const cell = buffer.getLine(buffer.baseY + y)?.getCell(x);
    if (!cell) throw new Error(`no cell at ${x},${y}`);
    return cell;
  }

  /** The cell where the text first starts, at or after `from` in both directions. */
  find(text: string, from: Partial<Point> = {}): Point {
    const buffer = this.emulator.buffer.active;
    for (let y = from.y ?? 0; y < this.emulator.rows; y++) {
      const line = buffer.getLine(buffer.baseY + y);
      if (!line?.translateToString().includes(text)) continue;
      for (let x = from.x ?? 0; x < this.emulator.cols; x++) {
        if (this.cell({ x, y }).getWidth() && line.translateToString(false, x).startsWith(text)) return { x, y };
      }
    }
    throw new Error(`"${text}" is not on the screen:\n${this.screen}`);
  }

  type(data: string | Buffer): void {
    if (!this.exited) this.pty.write(data);
  }

  /** Presses keys, named as in tmux. */
  press(...names: string[]): void {
    for (const name of names) {
      const key = parseTmuxKey(name);
      if (!key) throw new Error(`unknown key ${name}`);
      // A bare ESC would join the next key as Alt, since these arrive with no pause between them.
      this.type(name === 'Escape' ? '\x1b[27u' : encodeInput(key, DEFAULT_INPUT_MODES));
    }
  }

  /** Sends one SGR mouse report. */
  mouse(action: 'press' | 'release' | 'move', { x, y }: Point, button: Button = 'left'): void {
    const code = BUTTONS[button] + (action === 'move' ? 32 : 0);
    this.type(`\x1b[<${code};${x + 1};${y + 1}${action === 'release' ? 'm' : 'M'}`);
  }

  click(at: Point, button: Button = 'left'): void {
    this.mouse('press', at, button);
    this.mouse('release', at, button);
  }

  drag(from: Point, ...path: Point[]): void {
    this.mouse('press', from);
    for (const point of path) this.mouse('move', point);
    this.mouse('release', path.at(-1) ?? from);
  }

  resize(cols: number, rows: number): void {
    this.emulator.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  /** Checks after each write. On a timeout it prints the label and the screen. */
  waitFor(label: string, holds: (screen: string) => unknown): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.watchers.delete(check);
        reject(new Error(`timed out waiting for ${label}. The screen:\n${this.screen}`));
      }, WAIT_TIMEOUT_MS);
      const check = () => {
        if (!holds(this.screen)) return;
        clearTimeout(timer);
        this.watchers.delete(check);
        resolve();
      };
      this.watchers.add(check);
      if (!this.emulator.modes.synchronizedOutputMode) check();
    });
  }

  waitForText(text: string | RegExp): Promise<void> {
    return this.waitFor(`"${text}"`, (screen) =>
      typeof text === 'string' ? screen.includes(text) : text.test(screen),
    );
  }

  waitForNoText(text: string): Promise<void> {
    return this.waitFor(`"${text}" to go`, (screen) => !screen.includes(text));
  }

  async dispose(): Promise<void> {
    if (!this.exited) this.pty.kill('SIGKILL');
    await this.exitCode;
    this.emulator.dispose();
  }
}
