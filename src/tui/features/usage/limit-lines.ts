import type { LimitWindow, ProviderLimits } from '../../../protocol/methods/usage.ts';
import { NO_WINDOWS, PROVIDER_NAMES, planParts, resetText, shareLeft } from '../../../protocol/wording/limit-text.ts';
import { fitted, gap, type Span, spread } from '../../core/components/spans.ts';
import type { InkColor, Theme } from '../../core/theme.ts';

const WARNING_FROM_PERCENT = 60;
const DANGER_FROM_PERCENT = 85;
/** In less, the time of the reset would crowd out the window's name. */
const MIN_WIDTH_WITH_RESET = 42;

export interface LimitsLook {
  width: number;
  theme: Theme;
  /** Unix time, in seconds. */
  now: number;
  hasBars: boolean;
}

function colorOf({ used_percent }: LimitWindow, theme: Theme): InkColor {
  if (used_percent >= DANGER_FROM_PERCENT) return theme.danger;
  return used_percent >= WARNING_FROM_PERCENT ? theme.warning : theme.success;
}

function bar(window: LimitWindow, { width, theme }: LimitsLook): Span[] {
  // Rounded up, so that only a window with nothing left looks empty.
  const left = Math.ceil((width * (100 - window.used_percent)) / 100);
  return [
    { text: theme.glyphs.heavyRule.repeat(left), color: colorOf(window, theme) },
    { text: theme.glyphs.rule.repeat(width - left), color: theme.faint },
  ];
}

function windowLines(window: LimitWindow, look: LimitsLook): Span[][] {
  const { width, theme, now, hasBars } = look;
  const reset = { text: width >= MIN_WIDTH_WITH_RESET ? resetText(window, now) : '', color: theme.muted };
  const share = { text: shareLeft(window), color: colorOf(window, theme), bold: true };
  const line = spread([{ text: window.label }, gap(2), reset], [share], width, theme, undefined);
  return hasBars ? [line, bar(window, look)] : [line];
}

/** A provider's header and rows. One that failed has only the header. */
export function limitLines(limits: ProviderLimits, look: LimitsLook): Span[][] {
  const { width, theme } = look;
  const name = { text: PROVIDER_NAMES[limits.provider], bold: true };
  const plan = { text: planParts(limits).join(` ${theme.glyphs.separator} `), color: theme.muted };
  const header = fitted([name, gap(2), plan], width, theme, undefined);
  if (limits.error) return [header];
  if (limits.windows.length === 0) return [header, [{ text: NO_WINDOWS, color: theme.muted }]];
  return [header, ...limits.windows.flatMap((window) => windowLines(window, look))];
}
