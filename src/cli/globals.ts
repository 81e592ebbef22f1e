import { faultOfHost } from '../client/remote/ssh-command.ts';
import { UsageError } from './errors.ts';
import { choice, offering, readArgs, text, toggle, type ValuesOf, valued } from './params.ts';
import { scanFlags } from './tmux/parse.ts';

/** An empty value is an unset variable in a script. Ignoring it would aim the command at something else. */
function notEmpty(word: string, label: string): string {
  if (!word) throw new UsageError(`${label} must not be empty`);
  return word;
}

function sshDestination(word: string): string {
  const fault = faultOfHost(word);
  if (fault) throw new UsageError(fault);
  return word;
}

export const windowFlag = (help: string): ReturnType<typeof text> =>
  offering('window', valued('id|name', help, notEmpty));

/** The global flags that may also follow the command. */
export const commonFlags = {
  json: toggle('Print the result as JSON'),
  'id-format': choice(['refs', 'uuids', 'both'], 'How to print ids. Default: refs'),
  help: { ...toggle('Show help'), alias: 'h' },
};

export const globalFlags = {
  socket: offering('path', valued('path', 'Use the server on this socket', notEmpty)),
  L: text('name', 'Use a separate server with this name'),
  host: valued('destination', 'Use programa on another machine, through ssh', sshDestination),
  window: windowFlag('Act on this session, without focusing it'),
  ...commonFlags,
  version: { ...toggle('Show the version. With --json, also where it is installed'), alias: 'v' },
};

export type Globals = ValuesOf<typeof globalFlags>;

/** Splits the command line at the command's name. */
export function readGlobals(argv: string[]): { globals: Globals; words: string[] } {
  const { flags, operands } = scanFlags(globalFlags, argv, (fault, flag) => {
    const faults = {
      unknown: `unknown flag '${flag}'`,
      missing: `${flag} requires a value`,
      extra: `${flag} takes no value`,
    };
    return new UsageError(faults[fault]);
  });
  return { globals: readArgs('programa', globalFlags, { flags, operands: [], trailing: [] }), words: operands };
}
