import type { EndingTab } from '../../../protocol/methods/shapes.ts';
import { processes } from '../../host/processes.ts';
import { isTerminal, type Surface, surfaceTitle } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { pairOf } from '../results/ids.ts';

/* What would be lost if tabs were closed. */

const SHELL = /^((ba|z|da|k|mk|a|c|tc|xon|pw)?sh|fish|nu|elvish)$/;

/** A shell at its prompt runs nothing, but it may have jobs in the background, or stopped. */
export async function runningIn(core: Core, surface: Surface): Promise<string[]> {
  if (!isTerminal(surface)) return [];
  const { pty } = core.terminals.of(surface);
  if (!pty) return [];
  const [front, children] = await Promise.all([processes.foregroundOf(pty.pid), processes.childrenOf(pty.pid)]);
  const { argv = [], command } = surface.launch;
  const isAtPrompt = front?.pid === pty.pid && SHELL.test(front.command) && argv.length <= 1 && !command;
  return isAtPrompt ? children : [front?.command ?? surface.command];
}

/** The reply to a `dry_run`: the usual result, and the tabs that the call would end. */
export async function previewEnding<Result extends object>(
  core: Core,
  surfaces: Surface[],
  result: Result,
): Promise<Result & { would_end: EndingTab[] }> {
  const describe = async (surface: Surface): Promise<EndingTab> => ({
    ...pairOf('surface', surface),
    title: surfaceTitle(surface),
    running: await runningIn(core, surface),
  });
  return { ...result, would_end: await Promise.all(surfaces.map(describe)) };
}
