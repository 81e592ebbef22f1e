import { clamp } from '../../../base/geometry.ts';
import type { LimitWindow } from '../../../protocol/methods/usage.ts';

interface Reported {
  used: number | undefined;
  minutes: number | undefined;
  resetsAt: number | undefined;
}

/** One window, or none if the provider gave no figure for it. */
export function limitWindow(label: string, { used, minutes, resetsAt }: Reported): LimitWindow[] {
  if (used === undefined) return [];
  return [{ label, used_percent: clamp(used, 0, 100), window_minutes: minutes ?? null, resets_at: resetsAt || null }];
}
