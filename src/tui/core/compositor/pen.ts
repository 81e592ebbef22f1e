import {
  colorParams,
  INVERSE,
  linkSequence,
  OVERLINE,
  PLAIN,
  STRIKE,
  type Style,
  sameLook,
  sgrOf,
} from '../../../vt/style.ts';
import type { HostFeatures } from '../host/features.ts';
import { reduceStyle } from './reduce.ts';

/** Whether a space in this style shows nothing but its background. */
export const showsOnlyBackground = ({ flags, underline, link }: Style): boolean =>
  (flags & (INVERSE | STRIKE | OVERLINE)) === 0 && underline === 0 && link === '';

/** Builds output for the host, and tracks its cursor and style so as to send no more than it must. */
export class Pen {
  output = '';
  /** -1 when unknown. */
  x = -1;
  y = -1;

  /** The style last asked for, and what the host was given for it. */
  private wanted: Style = PLAIN;
  private given: Style = PLAIN;

  constructor(private readonly features: HostFeatures) {}

  clearScreen(): void {
    this.output += '\x1b[m\x1b[H\x1b[2J';
    this.x = this.y = 0;
    this.wanted = this.given = PLAIN;
  }

  moveTo(x: number, y: number): void {
    if (y !== this.y) this.output += `\x1b[${y + 1};${x + 1}H`;
    else if (x !== this.x) this.output += `\x1b[${x + 1}G`;
    this.x = x;
    this.y = y;
  }

  use(style: Style): void {
    if (style === this.wanted) return;
    const { given } = this;
    const next = reduceStyle(style, this.features);
    if (next.link !== given.link) this.output += linkSequence(next.link);
    if (!sameLook(next, given)) {
      const onlyTextColor = next.bg === given.bg && next.flags === given.flags && !next.underline && !given.underline;
      this.output += onlyTextColor ? `\x1b[${colorParams(next.fg, 30)}m` : sgrOf(next);
    }
    this.wanted = style;
    this.given = next;
  }

  /** For spaces, where a change of text colour would be wasted. */
  useForBlanks(style: Style): void {
    if (style.bg !== this.wanted.bg || !showsOnlyBackground(this.wanted) || !showsOnlyBackground(style))
      this.use(style);
  }

  take(): string {
    // A link left open would claim whatever is written next.
    if (this.given.link) this.use(PLAIN);
    const { output } = this;
    this.output = '';
    return output;
  }
}
