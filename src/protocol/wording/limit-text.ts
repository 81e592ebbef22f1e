import type { LimitWindow, ProviderLimits } from '../methods/usage.ts';

/* Rate limits in words, the same in the popover and on the command line. */

export const PROVIDER_NAMES = { claude: 'Claude', openai: 'OpenAI' };
export const NO_USAGE = 'No usage available';
export const NO_WINDOWS = 'No plan limits';

export const shareLeft = ({ used_percent }: LimitWindow): string => `${Math.round(100 - used_percent)}% left`;

/** `now` is Unix time, in seconds. */
export function resetText({ resets_at }: LimitWindow, now: number): string {
  if (resets_at === null) return '';
  if (resets_at <= now) return 'has reset since';
  const minutes = Math.ceil((resets_at - now) / 60);
  const parts = [`${Math.floor(minutes / 1440)}d`, `${Math.floor(minutes / 60) % 24}h`, `${minutes % 60}m`];
  const largest = parts.slice(0, minutes >= 1440 ? 2 : 3).filter((part) => !part.startsWith('0'));
  return `resets in ${largest.join(' ')}`;
}

/** Like `Pro` and `120 credits`. */
export function planParts({ plan, credits }: ProviderLimits): string[] {
  const name = plan?.replace(/_/g, ' ').replace(/^./, (first) => first.toUpperCase());
  return [...(name ? [name] : []), ...(credits ? [`${credits} credits`] : [])];
}
