import manifest from './kilo.json';
import { defineAgent } from './kit/agent.ts';
import { adapter, conversation, keeps, wrapperWith } from './opencode.ts';

const wrapper = wrapperWith('KILO_CONFIG', 'cloud config console daemon help profile remote roll-call worktree');

/** It is built on OpenCode 1, and has the same events. */
export const kilo = defineAgent({
  id: 'kilo',
  command: 'kilo',
  manifest,
  logo: { glyphs: ['▣', 'K'], colors: ['#f2ec6b', '#7a7400', 'yellowBright'] },
  start: (prompt) => [`--prompt=${prompt}`],
  resume: (id) => ['kilo', '--session', id],
  keeps,
  variables: ['KILO'],
  conversation,
  hooks: {
    ...adapter,
    folder: { KILO_CONFIG_DIR: '', XDG_CONFIG_HOME: 'kilo', HOME: '.config/kilo' },
    files: () => [{ path: 'plugins/programa.js', content: { plugin: 'opencode-1' } }],
  },
  // Its daemon would run every session's commands with the variables of the terminal that started it.
  wrapper: { ...wrapper, script: () => `export KILO_NO_DAEMON=1\n${wrapper.script()}` },
});
