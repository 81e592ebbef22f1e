import { openUsage } from '../components/usage/usage-popover.tsx';
import type { Action } from './action.ts';

export const usageActions: Action[] = [
  {
    id: 'usage.show',
    title: 'Provider usage',
    group: 'Agents',
    keys: ['U'],
    keywords: 'rate limits quota claude openai codex',
    run: openUsage,
  },
];
