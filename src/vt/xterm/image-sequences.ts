import type { ImageProtocol } from '../images/image.ts';
import type { Core } from './internals.ts';
import type { Stream } from './stream.ts';

/** Gets the text of one sequence as it arrives. One that is cancelled never ends. */
export interface SequenceReader {
  put(text: string): void;
  end(): void;
}

/** The sequences that carry images are too long to gather first, as xterm's public hooks do. */
class ImageSequence {
  private reader: SequenceReader | undefined;

  constructor(
    private readonly protocol: ImageProtocol,
    private readonly stream: Stream,
    private readonly open: (protocol: ImageProtocol) => SequenceReader,
  ) {}

  start(): void {
    this.reader = this.open(this.protocol);
    this.stream.image = this.protocol;
  }

  put(codePoints: Uint32Array, start: number, end: number): void {
    this.reader?.put(Buffer.from(codePoints.subarray(start, end)).toString('latin1'));
  }

  end(isWhole: boolean): boolean {
    const { reader, stream } = this;
    this.reader = undefined;
    stream.image = undefined;
    if (!isWhole) return true;
    reader?.end();
    // A few bytes can place an image that fills many screens.
    stream.haltIfLate();
    return true;
  }

  /** A DCS handler's names for the same. */
  hook(): void {
    this.start();
  }

  unhook(isWhole: boolean): boolean {
    return this.end(isWhole);
  }
}

export function hookImageSequences(
  core: Core,
  stream: Stream,
  open: (protocol: ImageProtocol) => SequenceReader,
): void {
  const parser = core._inputHandler._parser;
  // `strings.ts` has the parser take `APC G` for this.
  parser.registerDcsHandler({ final: 'G' }, new ImageSequence('kitty', stream, open));
  parser.registerDcsHandler({ final: 'q' }, new ImageSequence('sixel', stream, open));
  parser.registerOscHandler(1337, new ImageSequence('iterm', stream, open));
}
