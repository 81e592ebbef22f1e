import { numberAt } from '../../../base/files/json-value.ts';
import type { Tokens } from '../../../protocol/methods/usage.ts';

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
