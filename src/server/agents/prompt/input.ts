import { InputDecoder } from '../../../vt/input/decode.ts';
import { CTRL, type HostEvent, type KeyEvent } from '../../../vt/input/events.ts';
import { isCharacter } from '../../../vt/input/keys.ts';
import { PASTE_END } from '../../../vt/input/paste.ts';
import { nowInSeconds } from '../../model/agents.ts';
import { WorkQueue } from '../../scheduling/work-queue.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { Draft } from './draft.ts';

/** Only the end of long input says anything about a draft. */
const MAX_DECODED_BYTES = 4096;

function eventsOf(bytes: Uint8Array): HostEvent[] {
  const tail = bytes.subarray(-MAX_DECODED_BYTES);
  if (tail.length < bytes.length) {
    const text = Buffer.from(tail).toString();
    if (text.endsWith(PASTE_END)) return [{ type: 'paste', text: text.slice(0, -PASTE_END.length) }];
  }
  const decoder = new InputDecoder();
  const events = decoder.feed(tail);
  return decoder.holdMs === undefined ? events : [...events, ...decoder.flush()];
}

/** What has been typed into a terminal, as far as its agent is concerned. Times are Unix seconds. */
export class AgentInput {
  readonly draft: Draft;
  /** Prompts are typed one at a time. */
  readonly turns = new WorkQueue(1);
  typedAt = 0;
  /** A key that can close a dialog. */
  answeredAt = 0;
  interruptedAt = 0;
  /** A prompt that was pasted and not yet entered. */
  unsent: string | undefined;

  private held: Uint8Array[] | undefined;
  /** The draft as it was when a dialog took the keys. */
  private behindDialog: string | undefined;

  constructor(private readonly terminal: Terminal) {
    this.draft = new Draft(terminal.vt);
    terminal.shell.on('prompt', () => this.reset());
  }

  /** Text in the input box, which is not to be taken for the agent's own words. */
  get unsentText(): string {
    return `${this.unsent ?? ''}${this.draft.text}`;
  }

  reset(): void {
    this.draft.clear();
    this.unsent = this.behindDialog = undefined;
  }

  /** True if the input must wait for a prompt's Enter, and has been kept until then. */
  holdsBack(bytes: Uint8Array): boolean {
    this.held?.push(bytes);
    return this.held !== undefined;
  }

  noteSent(bytes: Uint8Array): void {
    for (const event of eventsOf(bytes)) this.note(event);
  }

  /** While `type` runs, only what it writes reaches the program. Other input follows afterwards. */
  async exclusively(type: (write: (bytes: Uint8Array) => void) => Promise<void>): Promise<void> {
    const { terminal } = this;
    const held: Uint8Array[] = [];
    this.held = held;
    try {
      await type((bytes) => terminal.pty?.write(bytes));
    } finally {
      this.held = undefined;
      if (terminal.pty) for (const bytes of held) terminal.write(bytes);
    }
  }

  private note(event: HostEvent): void {
    const now = nowInSeconds();
    if (event.type === 'mouse' && event.action === 'press' && event.button === 'left') this.answeredAt = now;
    if (event.type !== 'paste' && (event.type !== 'key' || event.phase === 'release')) return;
    const { draft } = this;
    const isBlocked = this.terminal.surface.agent.status?.state === 'blocked';
    this.typedAt = now;
    this.behindDialog = isBlocked ? (this.behindDialog ?? draft.text) : undefined;
    if (!isBlocked && this.unsent !== undefined) {
      draft.add(this.unsent);
      this.unsent = undefined;
    }
    if (event.type === 'paste') draft.add(event.text);
    else this.noteKey(event, isBlocked, now);
  }

  private noteKey(event: KeyEvent, isBlocked: boolean, now: number): void {
    const { draft } = this;
    const interrupts = event.key === 'Escape' || (event.key === 'c' && event.mods === CTRL);
    const closes = interrupts || event.key === 'Enter';
    const isText = isCharacter(event.key) && !event.mods;
    if (interrupts) this.interruptedAt = now;
    if (closes || isText) this.answeredAt = now;
    if (isBlocked && closes) draft.text = this.behindDialog ?? '';
    else if (!isBlocked || isText || event.key === 'BSpace') draft.press(event);
  }
}
