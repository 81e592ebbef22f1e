import { hasCode } from '../../../protocol/errors.ts';
import type { App } from '../app.ts';

const TOOL_TIMEOUT_MS = 5000;
const NOTICE_MS = 1500;
/** Nothing is painted while a terminal takes in a long copy, so its notice has to last longer. */
const NOTICE_MS_PER_CHARACTER = 0.001;

/** The commands that may set this machine's clipboard, best first. Over SSH only a forwarded display is the person's. */
export function clipboardTools(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): [string, ...string[]][] {
  const isRemote = Boolean(env.SSH_CONNECTION || env.SSH_TTY);
  const tools: [string, ...string[]][] = [];
  if (platform === 'darwin' && !isRemote) tools.push(['pbcopy']);
  if (env.WAYLAND_DISPLAY && !isRemote) tools.push(['wl-copy']);
  if (env.DISPLAY && !(isRemote && env.DISPLAY.startsWith(':'))) {
    tools.push(['xclip', '-selection', 'clipboard'], ['xsel', '--clipboard', '--input']);
  }
  return tools;
}

async function runClipboardTool(input: string): Promise<void> {
  for (const [tool, ...args] of clipboardTools(process.env, process.platform)) {
    const { execa } = await import('execa');
    // These tools leave a child behind to serve the text. It must neither hold a pipe of ours nor end with the terminal.
    const options = { input, stdout: 'ignore', stderr: 'ignore', detached: true, reject: false } as const;
    if (!(await execa(tool, args, { ...options, timeout: TOOL_TIMEOUT_MS })).failed) return;
  }
}

/** Both ways, since a terminal does not say whether it takes OSC 52, and a tool cannot reach across SSH. */
export function copyToClipboard(app: App, text: string): void {
  app.session.host.copy(Buffer.from(text).toString('base64'));
  app.attempt(() => runClipboardTool(text));
}

/** Copies, and says how much. */
export function announceCopy(app: App, text: string): void {
  copyToClipboard(app, text);
  const lines = text.trimEnd().split('\n').length;
  const [count, noun] = lines > 1 ? [lines, 'line'] : [[...text.trimEnd()].length, 'character'];
  const forMs = NOTICE_MS + text.length * NOTICE_MS_PER_CHARACTER;
  app.notices.show(`Copied ${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`, 'info', forMs);
}

/** Copies a text that the client has made itself. A read-only client may fill no paste buffer. */
export async function copyText(app: App, text: string): Promise<void> {
  await app.call('buffer.set', { text }).catch((error: unknown) => {
    if (!hasCode(error, 'invalid_state')) throw error;
  });
  announceCopy(app, text);
}
