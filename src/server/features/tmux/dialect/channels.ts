import { ProgramaError } from '../../../../protocol/errors.ts';

const MAX_CHANNELS = 10_000;

interface Channel {
  waiters: Set<() => void>;
  lockers: Set<() => void>;
  /** It was signalled while nobody waited. */
  isWoken: boolean;
  isLocked: boolean;
}

/** The channels of `wait-for`. One exists only while it holds something. */
export class Channels {
  private readonly byName = new Map<string, Channel>();

  async wait(name: string, signal: AbortSignal): Promise<void> {
    const channel = this.open(name);
    if (channel.isWoken) channel.isWoken = false;
    else await this.queue(name, channel.waiters, signal);
    this.tidy(name);
  }

  signal(name: string): void {
    const channel = this.open(name);
    channel.isWoken = channel.waiters.size === 0;
    for (const wake of channel.waiters) wake();
  }

  async lock(name: string, signal: AbortSignal): Promise<void> {
    const channel = this.open(name);
    if (channel.isLocked) await this.queue(name, channel.lockers, signal);
    else channel.isLocked = true;
  }

  unlock(name: string): void {
    const channel = this.byName.get(name);
    if (!channel?.isLocked) throw new ProgramaError('invalid_state', `channel ${name} not locked`);
    const [next] = channel.lockers;
    if (next) next();
    else channel.isLocked = false;
    this.tidy(name);
  }

  private open(name: string): Channel {
    let channel = this.byName.get(name);
    if (channel) return channel;
    if (this.byName.size >= MAX_CHANNELS)
      throw new ProgramaError('limit_reached', `there are ${MAX_CHANNELS} channels already`);
    channel = { waiters: new Set(), lockers: new Set(), isWoken: false, isLocked: false };
    this.byName.set(name, channel);
    return channel;
  }

  private queue(name: string, line: Set<() => void>, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        line.delete(wake);
        resolve();
      };
      line.add(wake);
      signal.addEventListener('abort', () => {
        line.delete(wake);
        this.tidy(name);
        reject(new ProgramaError('cancelled', 'the wait was cancelled'));
      });
    });
  }

  private tidy(name: string): void {
    const channel = this.byName.get(name);
    if (channel && !channel.isWoken && !channel.isLocked && channel.waiters.size === 0) this.byName.delete(name);
  }
}
