import { messageOf } from '../../protocol/errors.ts';
import type { TerminalSurface } from '../model/state.ts';
import type { Server } from '../server.ts';

/** Types at a new shell's prompt. The caller may have gone by then, so a failure is handed to the person. */
export async function typeFirstCommand(server: Server, surface: TerminalSurface, command: string): Promise<void> {
  if (!command.trim()) return;
  try {
    await server.terminals.of(surface).shell.runs.typeAtPrompt(command.trimEnd());
  } catch (error) {
    const spot = server.find.spotOf(surface.id);
    if (spot) server.notifier.post(spot, { title: 'A command was not run', subtitle: messageOf(error), body: command });
  }
}
