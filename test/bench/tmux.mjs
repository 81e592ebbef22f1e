import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** vim-tmux-navigator's test for vim. */
const IS_VIM = `ps -o state= -o comm= -t '#{pane_tty}' | grep -iqE '^[^TXZ ]+ +(\\S+\\/)?g?(view|l?n?vim?x?|fzf)(diff)?$'`;
const KEY_COUNT = 40;
const COMMAND_COUNT = 1000;
const BATCH_COUNT = 9;

const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];

/** From the key until the letter that its command types is drawn. Each letter is new, so no renderer can leave it out. */
export async function boundKeyRows(mux) {
  const letters = Array.from({ length: KEY_COUNT }, (_, index) => String.fromCharCode(0x100 + index));
  const times = [];
  mux.host.type('cat >/dev/null\r');
  for (const letter of letters) {
    await mux.run(mux.tmuxCommand('bind', '-n', 'C-h', 'if-shell', IS_VIM, 'send-keys C-h', `send-keys ${letter}`));
    await sleep(100);
    times.push(await mux.host.timeUntil('\b', letter));
  }
  return { 'A key bound to if-shell, median ms': median(times) };
}

/** The commands are written at once, and timed until the last has been answered. */
export async function controlModeRows(mux) {
  const [file, ...args] = mux.tmuxCommand('-C', 'attach');
  const client = spawn(file, args, { env: mux.env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: client.stdout });
  const answered = (count) =>
    new Promise((resolve, reject) => {
      let left = count;
      lines.removeAllListeners('line').on('line', (line) => {
        if (/^%(error|exit)/.test(line)) reject(new Error(line));
        if (line.startsWith('%end') && --left === 0) resolve();
      });
    });
  await answered(1);
  const commands = [
    "display -p '#{pane_id} #{pane_width} N'",
    "list-panes -F '#D N'",
    'set -g @bench N',
    'show -gv @bench',
  ];
  const batch = Array.from(
    { length: COMMAND_COUNT },
    (_, index) => `${commands[index % commands.length].replace('N', index)}\n`,
  ).join('');
  const times = [];
  for (let index = 0; index < BATCH_COUNT; index++) {
    await sleep(100);
    const start = performance.now();
    client.stdin.write(batch);
    await answered(COMMAND_COUNT);
    times.push(performance.now() - start);
  }
  client.stdin.end();
  return {
    '1,000 commands in control mode, first ms': times[0],
    '1,000 commands in control mode, median ms': median(times),
  };
}
