/** The colours that tabs and workspaces can be given by name. Each reads on dark and light backgrounds. */
export const NAMED_COLORS: Readonly<Record<string, string>> = {
  red: '#E5484D',
  crimson: '#C2255C',
  orange: '#F76B15',
  amber: '#D9930D',
  olive: '#8A9A2B',
  green: '#30A46C',
  teal: '#12A594',
  aqua: '#00A2C7',
  blue: '#3B82F6',
  navy: '#3A5BA9',
  indigo: '#6466E9',
  purple: '#9257D6',
  magenta: '#D6409F',
  rose: '#F0688C',
  brown: '#A1724E',
  charcoal: '#697180',
};

/** `#RRGGBB` for a name or a hex colour in any case; undefined for anything else. */
export function toHexColor(text: string): string | undefined {
  const color = text.trim().toLowerCase();
  if (/^#[0-9a-f]{6}$/.test(color)) return color.toUpperCase();
  return Object.hasOwn(NAMED_COLORS, color) ? NAMED_COLORS[color] : undefined;
}
