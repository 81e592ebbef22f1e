import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Log } from '../../host/log.ts';

/** Panes reach the SSH agent through a link, which follows the client last used. So a new login mends old panes. */
export class SshAgentLink {
  target: string | undefined;
  private readonly linkPath: string;

  constructor(
    socketPath: string,
    private readonly log: Log,
  ) {
    this.linkPath = `${socketPath}.ssh`;
  }

  /** Empty until there has been an agent, since scripts start their own when the variable is unset. */
  environment(): Record<string, string> {
    if (!this.target) this.pointAt(process.env.SSH_AUTH_SOCK);
    return this.target ? { SSH_AUTH_SOCK: this.linkPath } : {};
  }

  pointAt(target: string | undefined): void {
    if (!target || target === this.target || resolve(target) === this.linkPath) return;
    const draft = `${this.linkPath}.new`;
    try {
      rmSync(draft, { force: true });
      symlinkSync(target, draft);
      renameSync(draft, this.linkPath);
      this.target = target;
    } catch (error) {
      this.log.error('ssh-agent', error);
    }
  }

  remove(): void {
    if (this.target) rmSync(this.linkPath, { force: true });
  }
}
