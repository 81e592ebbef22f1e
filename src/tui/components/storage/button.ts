import { GB, sizeText } from '../../../base/wording/sizes.ts';
import type { ClientState } from '../../../protocol/client-events.ts';
import type { App } from '../../ui/app.ts';
import type { Theme } from '../../ui/theme.ts';
import { actionHit, button, type Hover } from '../span-line.tsx';
import { firstFitting, type Span } from '../spans.ts';

export interface FreeSpace {
  /** Like `112G`. */
  text: string;
  isLow: boolean;
}

export function freeSpaceOf({ storage: { volume }, settings }: ClientState): FreeSpace | undefined {
  if (!volume) return undefined;
  const isLow = volume.available_bytes < settings['storage.lowDiskWarningGB'] * GB;
  return { text: sizeText(volume.available_bytes).replace(/ (.)B?$/, '$1'), isLow };
}

/** With the free space if there is room, else the mark alone, else nothing. */
export function storageButton(
  app: App,
  space: FreeSpace | undefined,
  room: number,
  hover: Hover,
  theme: Theme,
): Span[] {
  const [mark, color] = space?.isLow ? ['!', theme.warning] : [theme.glyphs.drive];
  const forms = space ? [`${mark} ${space.text}`, mark] : [mark];
  const buttons = forms.map((text) => button(text, actionHit(app, 'storage.show'), hover, theme, color));
  return firstFitting(buttons, room);
}
