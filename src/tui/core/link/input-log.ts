import type { InputEvent } from '../../../vt/input/events.ts';

/** In events and pasted characters: far more than can be on its way when a connection breaks. */
const KEPT_SIZE = 1024 * 1024;
const KEPT_INPUTS = 4096;

/** What one request, or one typed character, delivers to a program. */
export interface Input {
  surfaceId: string;
  events: InputEvent[];
}

const sizeOf = ({ events }: Input): number => (events[0]?.type === 'paste' ? events[0].text.length : events.length);

/** The latest inputs, numbered as the server counts them. */
export class InputLog {
  /** How many have been written to a connection. */
  sent = 0;

  private inputs: Input[] = [];
  private firstNumber = 0;
  private size = 0;

  add(input: Input): void {
    this.inputs.push(input);
    this.size += sizeOf(input);
    while ((this.inputs.length > KEPT_INPUTS || this.size > KEPT_SIZE) && this.firstNumber < this.sent) {
      this.size -= sizeOf(this.inputs.shift() as Input);
      this.firstNumber++;
    }
  }

  /** Starts again from the server's count. Returns what the server lacks, or undefined if some of that is forgotten. */
  rewind(received: number): Input[] | undefined {
    const missing = received >= this.firstNumber ? this.inputs.slice(received - this.firstNumber) : undefined;
    this.inputs = [];
    this.size = 0;
    this.firstNumber = this.sent = received;
    return missing;
  }
}
