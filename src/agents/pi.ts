import { textAt, valueAt } from '../base/files/json-value.ts';
import { defineAgent } from './kit/agent.ts';
import { CLI_VARIABLE } from './kit/hook-commands.ts';
import { type Adapter, type Report, session, turnStart, working } from './kit/report.ts';
import manifest from './pi.json';

function settled(payload: unknown): Report {
  const reason = valueAt(payload, 'aborted') ? 'aborted' : textAt(payload, 'stopReason');
  const event = reason === 'aborted' ? 'interrupt' : reason === 'error' ? 'error' : 'done';
  return { event, text: textAt(payload, event === 'error' ? 'errorMessage' : 'reply') };
}

const events: Adapter['events'] = {
  before_agent_start: turnStart,
  session_start: (payload) => ({ event: 'start', source: textAt(payload, 'reason') }),
  agent_settled: settled,
  // After any other reason, the process goes on with another session.
  session_shutdown: (payload) => ({ event: 'end', reason: textAt(payload, 'reason') === 'quit' ? 'quit' : 'clear' }),
  agent_start: working,
};

/** Runs inside pi, which waits for each handler. It hides its own arguments behind a title, so they are passed on too. */
const extension = (): string => `import { execFile } from 'node:child_process';

export default function (pi) {
  const cli = process.env.${CLI_VARIABLE};
  if (!cli) return;
  let ending = {};
  pi.on('agent_end', ({ messages }) => {
    const { stopReason, errorMessage, content = [] } = messages.findLast(({ role }) => role === 'assistant') ?? {};
    ending = { stopReason, errorMessage, reply: content.map(({ text }) => text ?? '').join('') };
  });
  for (const name of ${JSON.stringify(Object.keys(events))}) {
    pi.on(name, ({ prompt, reason, aborted }, { cwd, sessionManager }) => {
      const session = { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile() };
      const payload = { ...session, cwd, args: process.argv.slice(2), prompt, reason, aborted, ...ending };
      return new Promise((resolve) => {
        const hook = execFile(cli, ['hook', 'pi', name], { timeout: 10_000 }, () => resolve());
        hook.stdin.on('error', () => {}).end(JSON.stringify(payload));
      });
    });
  }
}
`;

export const pi = defineAgent({
  id: 'pi',
  command: 'pi',
  manifest,
  logo: { glyphs: ['π', 'p'], colors: ['#8abeb7', '#2f7a70', 'cyanBright'] },
  start: (prompt) => ['--', prompt],
  resume: (id) => ['pi', '--session', id],
  keeps: {
    switches:
      '--no-tools -nt --no-builtin-tools -nbt --no-extensions -ne --no-mcp --no-skills -ns --no-context-files -nc ' +
      '--approve -a --no-approve -na --offline --verbose',
    options:
      '--provider --model --models --system-prompt --append-system-prompt --session-dir --agent-dir --tools -t ' +
      '--exclude-tools -xt --thinking --extension -e --skill --prompt-template --theme --use-theme --tui-mode',
  },
  conversation: {
    top: /^─{3}/,
    pointers: '→',
    reply: /\n\n\n( \S.*(?:\n\n? .+)*)/g,
  },
  hooks: {
    context: (payload) => ({ ...session(payload), args: valueAt(payload, 'args') as string[] | undefined }),
    events,
    folder: { PI_CODING_AGENT_DIR: '', HOME: '.pi/agent' },
    files: () => [{ path: 'extensions/programa.js', content: extension() }],
  },
  wrapper: {
    subcommands: 'auth config install list mcp remove uninstall update -v',
    script: () => 'is_installed || set -- --extension "$_pg_dir/programa.js" "$@"',
    files: () => ({ 'programa.js': extension() }),
  },
});
