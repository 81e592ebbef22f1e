import { cellsOfExtent, clamp, type Rect, type Size } from '../../../base/geometry.ts';
import type { ClientEvent, PopupView } from '../../../protocol/client-events.ts';
import type { ParsedParamsOf } from '../../../protocol/methods/index.ts';
import type { Host } from '../../../vt/host.ts';
import { encodeInput } from '../../../vt/input/encode.ts';
import type { InputEvent } from '../../../vt/input/events.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type TerminalListener, VirtualTerminal } from '../../../vt/terminal.ts';
import { newId } from '../../model/create.ts';
import type { FrameSender } from '../clients/frame-sender.ts';
import type { Hub } from '../hub.ts';
import { OutputFeed } from '../terminals/output-feed.ts';
import type { Program } from '../terminals/program.ts';
import { Pty } from '../terminals/pty.ts';
import type { Terminals } from '../terminals/terminals.ts';

interface Placement {
  /** Cells, or a share like `80%`. */
  width: number | string;
  height: number | string;
  x?: number;
  y?: number;
  border: boolean;
}

/** In a smaller popup, the program gets every cell. */
const MIN_BORDERED = { width: 12, height: 5 };

function span(wanted: number | string, at: number | undefined, room: number): [start: number, length: number] {
  const length = clamp(cellsOfExtent(wanted, room), 2, room);
  return [clamp(at ?? Math.floor((room - length) / 2), 0, room - length), length];
}

/** Where a popup and its program's cells go, as nearly as fits. */
function placePopup(wanted: Placement, area: Size): { frame: Rect; content: Rect } {
  const [x, width] = span(wanted.width, wanted.x, area.width);
  const [y, height] = span(wanted.height, wanted.y, area.height);
  const frame = { x, y, width, height };
  const hasBorder = wanted.border && width >= MIN_BORDERED.width && height >= MIN_BORDERED.height;
  return { frame, content: hasBorder ? { x: x + 1, y: y + 1, width: width - 2, height: height - 2 } : frame };
}

/** What a shell reports of a program that SIGHUP ended. */
const HUNG_UP = 129;
/** A program that has left this much unread is sent no more. */
const MAX_QUEUED_BYTES = 16 * 1024 * 1024;

interface Owner {
  readonly cols: number;
  readonly rows: number;
  readonly frames: FrameSender;
  popup: Popup | undefined;
  send(event: ClientEvent): void;
}

/** A terminal that floats over one client's panes. It is not in the model, and ends with that client. */
export class Popup {
  /** Frames and input name it by this, as they do a surface. */
  readonly surface = { id: newId() };
  readonly vt: VirtualTerminal;
  /** Undefined once the program has ended. */
  pty: Pty | undefined;
  /** Gives the exit status. */
  readonly closed: Promise<number>;

  private readonly feed: OutputFeed;
  private exitCode: number | null = null;
  private finish: (code: number) => void = () => {};

  constructor(
    private readonly core: Hub & { terminals: Terminals },
    private readonly client: Owner,
    private readonly options: ParsedParamsOf<'popup.open'>,
    program: Program,
    env: Record<string, string>,
    host: Host,
  ) {
    const listener: TerminalListener = {
      reply: (data) => this.write(Buffer.from(data)),
      title: () => {},
      bell: () => client.send({ event: 'client.bell' }),
      clipboard: (base64) => client.send({ event: 'client.clipboard', base64 }),
      error: (error) => core.log.error('popup', error),
    };
    const { content } = this.place;
    this.vt = new VirtualTerminal({ cols: content.width, rows: content.height }, 0, listener);
    this.vt.setHost(host);
    this.feed = new OutputFeed(this, () => client.frames.screenChanged(this));
    this.closed = new Promise((resolve) => {
      this.finish = resolve;
    });
    this.pty = new Pty({
      cell: host.cell,
      file: program.file,
      args: program.args,
      env,
      cwd: program.directory,
      cols: this.vt.screen.cols,
      rows: this.vt.screen.rows,
      onData: (bytes) => this.feed.receive(bytes),
      // A popup is never handed over, so its status is known.
      onExit: (code) => this.feed.whenCaughtUp(() => this.handleExit(code as number)),
    });
  }

  get view(): PopupView {
    return { id: this.surface.id, title: safeText(this.options.title ?? ''), exitCode: this.exitCode, ...this.place };
  }

  /** Follows the size of its client. */
  fit(): void {
    const { vt, pty } = this;
    const { width, height } = this.place.content;
    if (vt.resize(width, height, () => pty?.resize(vt.screen.cols, vt.screen.rows, vt.host.cell)))
      this.client.frames.markResized(this);
  }

  send(events: InputEvent[]): void {
    const { modes, host } = this.vt;
    this.write(Buffer.concat(events.map((event) => encodeInput(event, modes, host.cell))));
  }

  write(bytes: Uint8Array): void {
    if (this.pty && this.pty.queuedBytes < MAX_QUEUED_BYTES) this.pty.write(bytes);
    this.client.frames.expectEcho(this);
  }

  close(): void {
    const { client, core } = this;
    if (client.popup !== this) return;
    client.popup = undefined;
    if (this.pty) core.terminals.hangUp(this.pty);
    this.pty = undefined;
    // Before its screen goes, or a frame that is due would read it.
    client.frames.hide(this);
    this.feed.abandon();
    this.vt.dispose();
    core.publish();
    this.finish(this.exitCode ?? HUNG_UP);
  }

  private get place(): { frame: Rect; content: Rect } {
    return placePopup(this.options, { width: this.client.cols, height: this.client.rows });
  }

  private handleExit(code: number): void {
    const { remain } = this.options;
    this.pty = undefined;
    this.exitCode = code;
    if (remain === 'always' || (remain === 'on_failure' && code !== 0)) this.core.publish();
    else this.close();
  }
}
