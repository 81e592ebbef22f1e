/** Each glyph of the interface, and what stands in for it without Unicode. All are in DejaVu Sans Mono, and one cell wide. */
const GLYPHS = {
  terminal: ['❯', '>'],
  close: ['×', 'x'],
  add: ['+', '+'],
  splitRight: ['◫', '|'],
  splitDown: ['⊟', '-'],
  zoom: ['↗', 'z'],
  unzoom: ['↙', 'Z'],
  pin: ['▪', '^'],
  dot: ['●', '*'],
  accentBar: ['▌', '|'],
  divider: ['│', '|'],
  rule: ['─', '-'],
  topLeft: ['╭', '+'],
  topRight: ['╮', '+'],
  bottomLeft: ['╰', '+'],
  bottomRight: ['╯', '+'],
  scrollThumb: ['▐', '#'],
  pointer: ['▌', '>'],
  check: ['✓', '*'],
  submenu: ['›', '>'],
  ellipsis: ['…', '~'],
  separator: ['·', '-'],
  session: ['▣', '#'],
  setting: ['⚙', '='],
} as const;

export type Glyphs = Record<keyof typeof GLYPHS, string>;

export function glyphsFor(ascii: boolean): Glyphs {
  return Object.fromEntries(Object.entries(GLYPHS).map(([name, forms]) => [name, forms[ascii ? 1 : 0]])) as Glyphs;
}
