import { type ChildProcess, fork } from 'node:child_process';
import pLimit from 'p-limit';
import { packagePath } from '../../../base/paths.ts';
import type { Jobs, Reply } from './jobs.ts';

const TIMEOUT_MS = 20_000;
const IDLE_MS = 30_000;

/**
 * Has images decoded in a process that lives only while there is work. Unlike a thread, it can be ended in the middle
 * of native code, cannot take the client with it, and gives all its memory back.
 */
export class Decoder {
  private readonly turns = pLimit(1);
  private child: ChildProcess | undefined;
  private timer: NodeJS.Timeout | undefined;
  private settle: (reply: Reply) => void = () => {};

  run<Name extends keyof Jobs>(name: Name, ...args: Parameters<Jobs[Name]>): ReturnType<Jobs[Name]> {
    return this.turns(async () => {
      const reply = await new Promise<Reply>((resolve) => {
        this.settle = resolve;
        this.child ??= this.start();
        this.child.send({ name, args });
        this.stopIn(TIMEOUT_MS);
      });
      this.stopIn(IDLE_MS);
      if ('error' in reply) throw new Error(reply.error);
      return reply.result;
    }) as ReturnType<Jobs[Name]>;
  }

  private start(): ChildProcess {
    const child = fork(packagePath('dist', 'image-decoder.cjs'), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      execArgv: [],
    });
    const stop = (): unknown => child === this.child && this.stop();
    child.on('message', (reply: Reply) => child === this.child && this.settle(reply));
    child.on('error', stop).on('exit', stop);
    child.unref();
    child.channel?.unref();
    return child;
  }

  private stopIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), ms).unref();
  }

  private stop(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
    this.settle({ error: 'the decoder has ended' });
  }
}
