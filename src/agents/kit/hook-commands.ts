// What agents are told to run for each event.
import type { HookEntry } from './agent.ts';

/** Every hook that we write has this in it. */
export const CLI_VARIABLE = 'PROGRAMA_BUNDLED_CLI_PATH';
const CLI = `"$${CLI_VARIABLE}"`;

/**
 * Never change this text lightly: Codex trusts a hook by its hash, and would ask every user again.
 * It is for `sh`, whatever shell the agent uses. Outside a pane it starts no Node, and still takes the payload, since
 * an agent may report a closed pipe as a failed hook.
 */
export function hookCommand(words: string, { guard = '', reply = '{}' } = {}): string {
  return `sh -c '${guard}${CLI} hook ${words} 2>/dev/null || { cat >/dev/null; echo ${JSON.stringify(reply)}; }'`;
}

/** True for the commands of every release, and for none that a user would write by hand. */
export function isOwnCommand(command: unknown): boolean {
  return typeof command === 'string' && command.startsWith("sh -c '") && command.includes(`${CLI} hook `);
}

/** One for each event. The start of a turn waits for its checkpoint, so it gets more time. */
export function hookEntries(
  events: object,
  commandFor: (event: string) => string,
  shape: (command: string, seconds: number, event: string) => object,
): HookEntry[] {
  return Object.keys(events).map((event, index) => {
    const command = commandFor(event);
    return { event, command, entry: shape(command, index === 0 ? 10 : 5, event) };
  });
}

/** Claude Code's shape of an entry. None is `async`, because those arrive out of order. */
export const grouped = (command: string, timeout: number, more = {}): object => ({
  hooks: [{ type: 'command', command, ...more, timeout }],
});

/** The `hooks` object of a file that holds only ours. */
export const byEvent = (entries: HookEntry[]): Record<string, object[]> =>
  Object.fromEntries(entries.map(({ event, entry }) => [event, [entry]]));
