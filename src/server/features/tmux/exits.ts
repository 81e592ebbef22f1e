import type { Core } from '../../core/core.ts';
import type { Connection } from '../../core/socket/connection.ts';
import { removeSurface } from '../../model/remove.ts';
import { isTerminal, type Spot, type Surface } from '../../model/state.ts';
import { tmuxOption } from '../../model/tmux.ts';

const HOLD_MS = 1000;

/** Whether a tab stays once its program has ended. */
export class Exits {
  private readonly held = new WeakSet<Surface>();

  constructor(private readonly core: Core) {}

  keeps(spot: Spot): boolean {
    const { surface } = spot;
    if (!isTerminal(surface) || surface.exitCode === null || surface.launch.remainOnExit || this.held.has(surface))
      return true;
    const remain = tmuxOption(this.core.state, 'remain-on-exit', spot);
    return remain === 'on' || (remain === 'failed' && surface.exitCode !== 0);
  }

  /**
   * In tmux, all of `new-window false ; set remain-on-exit on` runs before the program can end. Ours takes several
   * calls, so a new tab stays until its maker has finished, or for a second.
   */
  hold(surface: Surface, maker: Connection): void {
    const { core, held } = this;
    held.add(surface);
    const release = (): void => {
      clearTimeout(timer);
      const spot = held.delete(surface) && core.find.spotOf(surface.id);
      if (!spot || this.keeps(spot)) return;
      removeSurface(core.state, spot);
      core.settle();
    };
    const timer = setTimeout(release, HOLD_MS);
    maker.onClose(release);
  }
}
