import manifest from './aider.json';
import { defineAgent } from './kit/agent.ts';

export const aider = defineAgent({
  id: 'aider',
  command: 'aider',
  manifest,
  start: (prompt) => [`--message=${prompt}`],
  // It keeps one history in each directory, and has no ids.
  resume: () => ['aider', '--restore-chat-history'],
});
