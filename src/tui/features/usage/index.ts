import type { Action, Feature } from '../../core/app.ts';
import { openUsage } from './usage-popover.tsx';

const actions: Action[] = [
  {
    id: 'usage.show',
    title: 'Provider usage',
    group: 'Agents',
    keys: ['U'],
    keywords: 'rate limits quota claude openai codex',
    run: openUsage,
  },
];

export const usage: Feature = {
  actions,
  button: ({ state, theme }, place) =>
    place === 'footer' && state.settings['sidebarAppearance.showClaudeQuota']
      ? { actionId: 'usage.show', forms: [theme.glyphs.gauge], order: 2 }
      : undefined,
};
