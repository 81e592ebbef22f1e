import { pushCell } from './cells.ts';
import { type Host, isPaletteIndex, NAMED_COLORS } from './host.ts';
import { packCells, unpackCells } from './packed.ts';
import { COLOR_MODE, COLOR_RGB, type Color, INVERSE, PLAIN, rgbOfIndex, type Style } from './style.ts';
import type { Screen } from './xterm/screen.ts';

const FIRST_NAMED = 10;
const RESET_OFFSET = 100;
/** Enough to set or ask for the whole palette in one sequence. */
const MAX_FIELDS = 512;

const channelsOf = (rgb: number): [number, number, number] => [rgb >> 16, (rgb >> 8) & 0xff, rgb & 0xff];
const rgbOf = (channels: number[]): number => channels.reduce((rgb, channel) => (rgb << 8) | channel, 0);

/** X11's `rgb:r/g/b`, whose parts are scaled, and `#rgb`, whose parts are the high bits. */
function parseColor(spec: string): number | undefined {
  if (/^rgb:[\da-f]{1,4}(\/[\da-f]{1,4}){2}$/i.test(spec)) {
    const parts = spec.slice(4).split('/');
    return rgbOf(parts.map((hex) => Math.round((Number.parseInt(hex, 16) * 255) / (16 ** hex.length - 1))));
  }
  if (!/^#([\da-f]{3}){1,4}$/i.test(spec)) return undefined;
  const digits = (spec.length - 1) / 3;
  const parts = [0, 1, 2].map((index) => spec.slice(1 + index * digits, 1 + (index + 1) * digits));
  return rgbOf(parts.map((hex) => Number.parseInt(`${hex}0`.slice(0, 2), 16)));
}

const formatColor = (rgb: number): string =>
  `rgb:${channelsOf(rgb)
    .map((channel) => (channel * 0x101).toString(16).padStart(4, '0'))
    .join('/')}`;

/** A pane's colours: the host's, under those that its program has set. The host's own are never changed. */
export class Palette {
  /** By the same names as the host's colours. */
  overrides: Record<string, number> = {};

  constructor(
    private readonly screen: Screen,
    private readonly host: () => Host,
  ) {
    const onOsc = (code: number, handle: (fields: string[]) => void): void =>
      screen.onOsc(code, (data) => handle(data.split(';', MAX_FIELDS)));
    onOsc(4, (fields) => {
      for (let at = 0; at + 1 < fields.length; at += 2) {
        const index = fields[at] as string;
        if (isPaletteIndex(index)) this.setOrReport(index, fields[at + 1] as string, `4;${index}`);
      }
    });
    onOsc(4 + RESET_OFFSET, (fields) => {
      this.reset((fields.join('') ? fields : Object.keys(this.overrides)).filter(isPaletteIndex));
    });
    NAMED_COLORS.forEach((name, first) => {
      // Each further field is for the next colour.
      onOsc(FIRST_NAMED + first, (fields) => {
        NAMED_COLORS.slice(first, first + fields.length).forEach((next, at) => {
          this.setOrReport(next, fields[at] as string, `${FIRST_NAMED + first + at}`);
        });
      });
      onOsc(FIRST_NAMED + first + RESET_OFFSET, () => this.reset([name]));
    });
  }

  get isDark(): boolean {
    const [red, green, blue] = channelsOf(this.colorOf('background'));
    return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
  }

  /** How to show a packed row in the program's own colours. Undefined when rows are right as they are. */
  painter(reverseVideo: boolean): ((packed: string) => string) | undefined {
    if (!reverseVideo && Object.keys(this.overrides).every((name) => name === 'cursor')) return undefined;
    const restyle = (style: Style): Style => ({
      ...style,
      fg: this.shown(style.fg, 'foreground'),
      bg: this.shown(style.bg, 'background'),
      flags: reverseVideo ? style.flags ^ INVERSE : style.flags,
    });
    return (packed) => {
      const cells = unpackCells(packed);
      // A fill has only a background, so it cannot be inverse.
      while (reverseVideo && cells.glyphs.length < this.screen.cols) pushCell(cells, ' ', cells.fill, false);
      const fill = reverseVideo ? PLAIN : { ...PLAIN, bg: this.shown(cells.fill.bg, 'background') };
      return packCells({ glyphs: cells.glyphs, styles: cells.styles.map(restyle), fill });
    };
  }

  private shown(color: Color, defaultName: string): Color {
    if ((color & COLOR_MODE) === COLOR_RGB) return color;
    const override = this.overrides[color === 0 ? defaultName : color & 0xff];
    return override === undefined ? color : COLOR_RGB | override;
  }

  private colorOf(name: string): number {
    const known = this.overrides[name] ?? this.host().colors[name];
    if (known !== undefined) return known;
    if (name === 'cursor') return this.colorOf('foreground');
    return rgbOfIndex({ foreground: 7, background: 0 }[name] ?? Number(name));
  }

  private setOrReport(name: string, spec: string, prefix: string): void {
    const { screen } = this;
    if (spec === '?') screen.reply(`\x1b]${prefix};${formatColor(this.colorOf(name))}${screen.oscTerminator()}`);
    const rgb = parseColor(spec);
    if (rgb === undefined) return;
    this.overrides[name] = rgb;
    screen.markDirty();
  }

  private reset(names: string[]): void {
    for (const name of names) delete this.overrides[name];
    this.screen.markDirty();
  }
}
