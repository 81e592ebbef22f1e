import type { App } from '../app.ts';
import { copyToClipboard } from './clipboard.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** The program that opens a browser in front of the person, if there is one. Over SSH it would open on the wrong machine. */
export function openerFor(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string | undefined {
  if (env.SSH_CONNECTION || env.SSH_TTY) return undefined;
  if (platform === 'darwin') return 'open';
  return env.DISPLAY || env.WAYLAND_DISPLAY ? 'xdg-open' : undefined;
}

export function copyLink(app: App, address: string): void {
  copyToClipboard(app, address);
  app.notices.show(`Copied ${address}`);
}

/** Opens a web address, or else copies it. */
export async function openLink(app: App, address: string): Promise<void> {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) throw new Error(`Not a web address: ${address}`);
  const { href, hostname } = new URL(address);
  const { remote } = app.session.server;
  const opener = openerFor(process.env, process.platform);
  if (opener) {
    if (remote && LOOPBACK.test(hostname))
      app.notices.show(`That port is on ${remote.host}. It opens here only if ssh forwards it`);
    const { execa } = await import('execa');
    // The opener may become the browser, which must outlive us.
    if (!(await execa(opener, [href], { stdio: 'ignore', detached: true, cleanup: false, reject: false })).failed)
      return;
  }
  copyLink(app, href);
}
