import { messageOf } from '../../../protocol/errors.ts';
import type { TerminalSurface } from '../../model/state.ts';
import type { Core } from '../core.ts';

/** Types at a new shell's prompt. The caller may have gone by then, so a failure is handed to the person. */
export async function typeFirstCommand(core: Core, surface: TerminalSurface, command: string): Promise<void> {
  if (!command.trim()) return;
  try {
    await core.terminals.of(surface).shell.runs.typeAtPrompt(command.trimEnd());
  } catch (error) {
    const spot = core.find.spotOf(surface.id);
    if (spot) core.notifier.post(spot, { title: 'A command was not run', subtitle: messageOf(error), body: command });
  }
}
