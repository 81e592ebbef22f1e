import { setTimeout as sleep } from 'node:timers/promises';
import { Host } from './host.mjs';

const AGENTS = 50;
export const TYPE_BELOW_TOASTS = 'clear; seq 30; cat >/dev/null\r';

/** Redraws a line ten times a second, and finishes a turn every few seconds. bash waits without starting a process. */
const busyAgent = (index) => `
  for ((step = ${index}; ; step++)); do
    state=working; ((step % 50 < 45)) || state=done
    ((step % 5)) || printf '\\e]7501;state=%s:app=agent\\e\\\\\\nRead file %s\\n' $state $step
    printf '\\r\\e[33m*\\e[m Thinking (%s tokens)' $step
    read -rt 0.1
  done`;

/** Typing among busy agents: with no inbox, with one open in another terminal, and into a reply in the inbox. */
export async function inboxRows(mux, echoRows) {
  for (let index = 0; index < AGENTS; index++)
    await mux.call('workspace.create', { argv: ['bash', '-c', busyAgent(index)] });
  await sleep(3000);
  const alone = await echoRows(mux, `Echo with ${AGENTS} busy agents`, TYPE_BELOW_TOASTS);

  const other = new Host([mux.file, 'inbox'], mux.env);
  await other.sees('Thinking');
  const beside = await echoRows(mux, 'The same, with an inbox open elsewhere', `\x03${TYPE_BELOW_TOASTS}`);
  other.close();

  mux.host.type('\x03clear\r');
  await sleep(500);
  const openMs = await mux.host.timeUntil('\x02A', 'review');
  const replying = await echoRows(mux, 'Typing a reply in the inbox', 'r');
  return { ...alone, ...beside, 'Opening the inbox, ms': openMs, ...replying };
}
