import { numberAt } from '../../../base/files/json-value.ts';
import { clamp } from '../../../base/geometry.ts';
import type { LimitWindow, Tokens } from '../../../protocol/methods/usage.ts';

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

export const countAt = (usage: unknown, key: string): number => Math.max(0, Math.round(numberAt(usage, key) ?? 0));

export function tokensOf(counts: Omit<Tokens, 'total'>): Tokens {
  return { ...counts, total: counts.input + counts.output + counts.cache_read + counts.cache_write };
}

export function sumOf(all: Tokens[]): Tokens {
  const sum = (key: keyof Tokens): number => all.reduce((total, tokens) => total + tokens[key], 0);
  return tokensOf({
    input: sum('input'),
    output: sum('output'),
    cache_read: sum('cache_read'),
    cache_write: sum('cache_write'),
  });
}

export const larger = (a: Tokens | undefined, b: Tokens): Tokens => (a && a.total >= b.total ? a : b);
