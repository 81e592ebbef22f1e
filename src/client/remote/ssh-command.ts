import { REMOTE_COMMAND } from './wire.ts';

/** As a shell exits when it finds no such program. */
export const NOT_FOUND_STATUS = 127;

/**
 * Runs programa on the other machine. ssh's PATH there lacks what the person's start-up files add, such as nvm's folder,
 * so then their shell is asked for its own. Any login shell must pass this to `sh` unchanged, so it has no single quote,
 * backslash, `!` or newline. Nothing that a user typed is ever part of it.
 */
const SCRIPT = [
  'own=',
  'cd 2>/dev/null',
  'found() { command -v programa && command -v node; } >/dev/null',
  'found || own=$("$SHELL" -l -i -c env </dev/null 2>/dev/null | sed -n s/^PATH=//p | tail -n 1)',
  '[ -z "$own" ] || PATH=$own:$PATH',
  'found || PATH=$PATH:$HOME/.local/bin:$HOME/.npm-global/bin:/usr/local/bin:/opt/homebrew/bin',
  `command -v programa >/dev/null || exit ${NOT_FOUND_STATUS}`,
  `exec programa ${REMOTE_COMMAND}`,
].join('; ');

export interface SshOptions {
  mayPrompt?: boolean;
  /** Do not go through a shared connection of the user's, which may be the one that has died. */
  alone?: boolean;
}

/** What is wrong with a destination, if anything. ssh would take one with a dash in front for an option. */
export function faultOfHost(host: string): string | undefined {
  if (/^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(host)) return undefined;
  return `--host takes an ssh destination, like user@name, not ${JSON.stringify(host)}`;
}

/** The user's own configuration decides all but what would break the pipe. */
export function sshArguments(host: string, { mayPrompt, alone }: SshOptions): string[] {
  const options = [
    'RemoteCommand=none',
    ...(mayPrompt ? [] : ['BatchMode=yes']),
    ...(alone ? ['ControlPath=none'] : []),
  ];
  return ['-T', ...options.flatMap((option) => ['-o', option]), '--', host, `sh -c '${SCRIPT}'`];
}

/** With `SendEnv`, the ids of a pane here would aim commands there. */
export function sshEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/^(PROGRAMA_|TMUX(_PANE)?$)/.test(name)));
}
