import { existsSync } from 'node:fs';
import { tmuxConfigPath } from '../../../../protocol/paths.ts';
import { tmuxGlobals } from '../../../model/tmux.ts';
import { backgroundCaller } from './caller.ts';
import { type Runtime, Tmux } from './tmux.ts';

const MAX_SHOWN_ERRORS = 5;

/** Runs the files of `-f`, else the person's own. Their faults stop nothing, and end up in one notification. */
export async function runConfig(runtime: Runtime, { files, cwd }: { files?: string[]; cwd?: string }): Promise<void> {
  const { core } = runtime.server;
  if (!files && !existsSync(tmuxConfigPath())) return;
  const errors: string[] = [];
  const note = (text: string): unknown => text.trim() && errors.push(text.trim());
  const tmux = new Tmux(runtime, { ...backgroundCaller(runtime.server, { cwd }), print: note, printError: note });
  await tmux.run(tmux.parse([['source-file', '-q', '--', ...(files ?? [tmuxConfigPath()])]]));
  if (tmux.exitCode === 0) return;
  for (const error of errors) core.log.info('tmux', error);
  for (const control of runtime.server.controls) for (const error of errors) control.tell(`%config-error ${error}`);
  core.notifier.announce('A command in tmux.conf failed', errors.slice(0, MAX_SHOWN_ERRORS).join('. '));
}

/** After a reboot, the file decides again. Run over what it did last time, it would append everything twice. */
export function forgetLastConfig({ server: { core } }: Runtime): void {
  if (!existsSync(tmuxConfigPath())) return;
  Object.assign(tmuxGlobals(core.state).options, { server: {}, session: {}, window: {} });
  core.state.tmuxBindings = undefined;
}

/** For the same reason, but only once the restored shells have started with it. */
export function forgetLastEnvironment({ server: { core } }: Runtime): void {
  if (!existsSync(tmuxConfigPath())) return;
  core.pendingRestore.finish();
  Object.assign(tmuxGlobals(core.state), { environment: [], unset: [] });
}
