import { homedir } from 'node:os';
import pLimit from 'p-limit';
import { runProgram } from '../../host/run.ts';
import type { Notification } from '../../model/state.ts';
import type { Hub } from '../hub.ts';
import { panePath } from '../terminals/environment.ts';

const MAX_RUNNING = 4;
const MAX_WAITING = 50;
const TIMEOUT_MS = 30_000;

/** No environment can hold a NUL. */
const withoutNul = (text: string): string => text.replaceAll('\0', '');

/** Runs `notifications.command`. A notification's text reaches it only in variables, so the text is never run. */
export class NotificationCommand {
  private readonly queue = pLimit(MAX_RUNNING);

  constructor(private readonly core: Hub) {}

  run({ title, subtitle, body, workspaceId, surfaceId }: Notification): void {
    const { settings, socketPath, log } = this.core;
    const command = settings.values['notifications.command'].trim();
    if (!command || this.queue.pendingCount >= MAX_WAITING) return;
    const env = {
      PATH: panePath(settings.values),
      PROGRAMA_NOTIFICATION_TITLE: withoutNul(title),
      PROGRAMA_NOTIFICATION_SUBTITLE: withoutNul(subtitle),
      PROGRAMA_NOTIFICATION_BODY: withoutNul(body),
      PROGRAMA_WORKSPACE_ID: workspaceId,
      PROGRAMA_SURFACE_ID: surfaceId ?? undefined,
      PROGRAMA_SOCKET_PATH: socketPath,
    };
    const options = { env, cwd: homedir(), timeout: TIMEOUT_MS, maxBuffer: 1024 * 1024 };
    this.queue(async () => {
      const { exitCode, stderr } = await runProgram('/bin/sh', ['-c', command], options);
      if (exitCode === 0) return;
      log.info('notifications', `the command failed (${exitCode ?? 'no exit status'}): ${stderr.slice(0, 500)}`);
    }).catch((error: unknown) => log.error('notifications', error));
  }
}
