import { expect, type TestContext } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { PROMPT, type Sandbox, type SandboxOptions, sandbox } from '../support/sandbox.ts';

/** The badge of a view of history, such as `3/80`. */
export const POSITION = /\b\d+\/\d+$/m;

export async function runCommand(host: HostTerminal, command: string, lastLine: string): Promise<void> {
  host.type(`${command}\r`);
  await host.waitFor(`${command} to end`, () =>
    host.rows.some((row, y) => row.endsWith(lastLine) && host.rows[y + 1]?.endsWith(PROMPT)),
  );
}

/** An attached client, 80 by 24, whose shell has printed `row-1.` and so on. */
export async function withRows(t: TestContext, count: number, options: SandboxOptions = {}) {
  const box = sandbox(t, { ...options, env: { EDITOR: 'vim', ...options.env } });
  const host = await box.open([], { cols: 80, rows: 24 });
  await runCommand(host, `seq -f 'row-%.0f.' ${count}`, `row-${count}.`);
  return { box, host };
}

export function wheel(host: HostTerminal, steps: number, at = { x: 10, y: 10 }): void {
  for (let step = 0; step < Math.abs(steps); step++) host.mouse('press', at, steps < 0 ? 'wheelUp' : 'wheelDown');
}

export const topRow = (host: HostTerminal): number => Number(/row-(\d+)\./.exec(host.screen)?.[1]);

export const waitForTop = (host: HostTerminal, row: number): Promise<void> =>
  host.waitFor(`row ${row} at the top`, () => topRow(host) === row);

export const waitForLive = (host: HostTerminal): Promise<void> =>
  host.waitFor('the live screen', (screen) => !POSITION.test(screen));

/** What the host's clipboard has been given, oldest first. */
export function copies(host: HostTerminal): string[] {
  return [...host.output.matchAll(/\x1b\]52;c;([^\x07]*)\x07/g)].map(([, data = '']) =>
    Buffer.from(data, 'base64').toString(),
  );
}

export async function expectCopied({ box, host }: { box: Sandbox; host: HostTerminal }, text: string): Promise<void> {
  await expect.poll(() => copies(host).at(-1)).toBe(text);
  expect((await box.call('buffer.get', {})).text).toBe(text);
}
