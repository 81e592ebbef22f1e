import { removeSurface } from '../model/remove.ts';
import { isTerminal, type Spot, type Surface } from '../model/state.ts';
import { tmuxOption } from '../model/tmux.ts';
import type { Server } from '../server.ts';
import type { Connection } from '../socket/connection.ts';

const HOLD_MS = 1000;

/** Whether a tab stays once its program has ended. */
export class Exits {
  private readonly held = new WeakSet<Surface>();

  constructor(private readonly server: Server) {}

  keeps(spot: Spot): boolean {
    const { surface } = spot;
    if (!isTerminal(surface) || surface.exitCode === null || surface.launch.remainOnExit || this.held.has(surface))
      return true;
    const remain = tmuxOption(this.server.state, 'remain-on-exit', spot);
    return remain === 'on' || (remain === 'failed' && surface.exitCode !== 0);
  }

  /**
   * In tmux, all of `new-window false ; set remain-on-exit on` runs before the program can end. Ours takes several
   * calls, so a new tab stays until its maker has finished, or for a second.
   */
  hold(surface: Surface, maker: Connection): void {
    const { server, held } = this;
    held.add(surface);
    const release = (): void => {
      clearTimeout(timer);
      const spot = held.delete(surface) && server.find.spotOf(surface.id);
      if (!spot || this.keeps(spot)) return;
      removeSurface(server.state, spot);
      server.settle();
    };
    const timer = setTimeout(release, HOLD_MS);
    maker.onClose(release);
  }
}
