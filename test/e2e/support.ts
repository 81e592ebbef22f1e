import type { TestContext } from 'vitest';
import type { HostTerminal } from '../support/host-terminal.ts';
import { Probe, startProbe } from '../support/probe.ts';
import { type Sandbox, sandbox } from '../support/sandbox.ts';

/** What a kind of terminal does beyond the stock emulator. It is set up before the client has written anything. */
export type HostKind = (host: HostTerminal) => void;
type AttachOptions = Parameters<Sandbox['spawnInPty']>[2] & { kind?: HostKind; args?: string[] };

export const kittyHost: HostKind = (host) =>
  host.emulator.parser.registerCsiHandler({ prefix: '?', final: 'u' }, () => {
    host.type('\x1b[?0u');
    return true;
  });

/** Attaches, and waits for the interface, which is what sets the title. */
export async function attach(box: Sandbox, { kind, args = [], ...options }: AttachOptions = {}): Promise<HostTerminal> {
  const host = box.spawnInPty('programa', ['attach', ...args], options);
  kind?.(host);
  await waitForOutput(host, '\x1b]2;');
  return host;
}

export const waitForOutput = (host: HostTerminal, text: string, from = 0): Promise<void> =>
  host.waitFor(JSON.stringify(text), () => host.output.includes(text, from));

/** A client that shows one pane, with a probe in it. */
export async function probed(t: TestContext, options: AttachOptions = {}) {
  const box = sandbox(t);
  const probe = await startProbe(box);
  return { box, probe, host: await attach(box, options) };
}

/** Runs a probe in a new pane, and leaves the focus where it is. */
export async function splitProbe(box: Sandbox, direction: 'right' | 'down'): Promise<Probe> {
  const probe = new Probe(box);
  await box.call('pane.create', { direction, argv: ['sh', '-c', probe.command] });
  await probe.started();
  return probe;
}

export async function detach(host: HostTerminal): Promise<void> {
  host.press('C-b', 'd');
  await host.exitCode;
}

/** The process ids of all terminals' programs. */
export async function programPids(box: Sandbox): Promise<string[]> {
  const tree = JSON.stringify(await box.call('system.tree', {}));
  return tree.match(/(?<="pid":)\d+/g) ?? [];
}
