import pLimit from 'p-limit';
import { InputDecoder } from '../../../../vt/input/decode.ts';
import { CTRL, type HostEvent } from '../../../../vt/input/events.ts';
import { isCharacter } from '../../../../vt/input/keys.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { nowInSeconds } from '../claims.ts';

/** Anything longer is a paste. */
const MAX_DECODED_BYTES = 4096;

function eventsOf(bytes: Uint8Array): HostEvent[] {
  if (bytes.length > MAX_DECODED_BYTES) return [];
  const decoder = new InputDecoder();
  const events = decoder.feed(bytes);
  return decoder.holdMs === undefined ? events : [...events, ...decoder.flush()];
}

/** The keys that can explain a change of an agent's state. Times are Unix seconds. */
export class AgentInput {
  /** A terminal takes one prompt, and its turn, at a time. */
  readonly prompts = pLimit(1);
  /** A key that can close a dialog. */
  answeredAt = 0;
  interruptedAt = 0;
  enteredAt = 0;
  /** The last prompt that was pasted and not entered. */
  unsent: string | undefined;

  constructor(private readonly terminal: Terminal) {
    terminal.hooks.on('input', (bytes) => this.noteSent(bytes));
  }

  get isTakenUp(): boolean {
    return this.terminal.heldInput !== undefined;
  }

  private noteSent(bytes: Uint8Array): void {
    const now = nowInSeconds();
    for (const event of eventsOf(bytes)) {
      if (event.type === 'mouse' && event.action === 'press' && event.button === 'left') this.answeredAt = now;
      if (event.type !== 'key' || event.phase === 'release') continue;
      const interrupts = event.key === 'Escape' || (event.key === 'c' && event.mods === CTRL);
      if (interrupts) this.interruptedAt = now;
      if (event.key === 'Enter') this.enteredAt = now;
      if (interrupts || event.key === 'Enter' || (isCharacter(event.key) && !event.mods)) this.answeredAt = now;
    }
  }

  /** While `type` runs, only what it writes reaches the program. Other input follows afterwards. */
  async exclusively(type: (write: (bytes: Uint8Array) => void) => Promise<void>): Promise<void> {
    const { terminal } = this;
    const held: Uint8Array[] = [];
    terminal.heldInput = held;
    try {
      await type((bytes) => terminal.pty?.write(bytes));
    } finally {
      terminal.heldInput = undefined;
      if (terminal.pty) for (const bytes of held) terminal.write(bytes);
    }
  }
}
