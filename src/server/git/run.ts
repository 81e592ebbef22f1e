import { isAbsolute } from 'node:path';
import { ProgramaError } from '../../protocol/errors.ts';
import { type RunResult, runProgram, type Streams } from '../machine/run.ts';

/*
 * The only way in which the server runs git. A repository's configuration can name programs for git to run, and the
 * server runs git wherever a terminal happens to go: an unpacked archive must not be able to use that.
 */

const NO_DIFF_PROGRAMS = ['--no-ext-diff', '--no-textconv'];
/** To see if a submodule's files have changed, git runs itself there, with filters that we have not seen. */
const NO_SUBMODULE_FILES = '--ignore-submodules=dirty';

/**
 * The commands that are known to be safe, each with the flags that make it so. Give a new one a case in the guard's
 * test. `add` and `stash` look into submodules and have no flag against it.
 */
const COMMANDS = {
  status: [NO_SUBMODULE_FILES],
  diff: [NO_SUBMODULE_FILES, ...NO_DIFF_PROGRAMS],
  log: NO_DIFF_PROGRAMS,
  'ls-files': [],
  'rev-parse': [],
  'update-index': [],
  'cat-file': [],
  'commit-tree': ['--no-gpg-sign'],
  'for-each-ref': [],
  'hash-object': ['--no-filters'],
  'ls-tree': [],
  'merge-base': [],
  'update-ref': [],
  'write-tree': [],
  'check-ref-format': [],
  'read-tree': ['--no-recurse-submodules'],
  // A checkout would go by the new worktree's configuration, which we have not seen.
  'worktree add': ['--no-checkout'],
  'worktree list': ['--porcelain'],
  // Unforced, it runs `status` in submodules.
  'worktree remove': ['--force'],
};

export type GitCommand = keyof typeof COMMANDS;

/** Also the sign that git took our settings: before 2.31 it ignores them. */
const NO_FSMONITOR = 'core.fsmonitor';

const SETTINGS = {
  [NO_FSMONITOR]: '',
  'core.hooksPath': '/dev/null',
  // `git diff` would write the index, whatever GIT_OPTIONAL_LOCKS says.
  'diff.autoRefreshIndex': 'false',
  'diff.submodule': 'short',
  'status.submoduleSummary': 'false',
  'submodule.recurse': 'false',
  'log.showSignature': 'false',
  'commit.gpgSign': 'false',
  // A scratch index would leave its shared half in the repository.
  'core.splitIndex': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

/** Settings that have a name of the repository's choosing in their key, and so can only be overridden once seen. */
const NAMES_A_PROGRAM =
  /^(filter\..*\.(clean|smudge|process|required)|diff\.(external|.*\.(textconv|command))|merge\..*\.driver|gpg\.(.*\.)?(program|defaultkeycommand))$/s;
const HOOK = /^(hook\..*\.)command$/s;
const MAX_OVERRIDES = 500;

const VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone fetches what it lacks, through a transport that its configuration chooses.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  LC_ALL: 'C',
};

const STEERS_GIT = /^(GIT_|GH_(REPO|FORCE_TTY|DEBUG)$|CLICOLOR_FORCE$)/;

/** A relative folder on PATH would be looked up in the repository. */
export const trustedPath = (): string[] => (process.env.PATH ?? '/usr/bin:/bin').split(':').filter(isAbsolute);

/** Settings in the environment beat every file, and reach the git that `gh` runs. */
function environment(overrides: [string, string][]): Record<string, string> {
  const settings = [...Object.entries(SETTINGS), ...overrides];
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !STEERS_GIT.test(name))),
    ...VARIABLES,
    PATH: trustedPath().join(':'),
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
}

function overridesOf(key: string): [string, string][] {
  if (HOOK.test(key)) return [[key.replace(HOOK, '$1enabled'), 'false']];
  return NAMES_A_PROGRAM.test(key) ? [[key, '']] : [];
}

export interface GitOptions extends Streams {
  timeout?: number;
  /** Past this much output, git is ended, and the result has no exit code. */
  maxBuffer?: number;
  /** Such as GIT_INDEX_FILE. */
  env?: Record<string, string>;
}

/** Git, disarmed for one directory. Open one for each job and do not keep it, since the configuration can change. */
export class Git {
  private constructor(
    private readonly directory: string,
    private readonly overrides: [string, string][],
    readonly hasRemote: boolean,
  ) {}

  /** Fails with `unavailable` if git cannot be made safe there. */
  static async open(directory: string): Promise<Git> {
    const refuse = (why: string): ProgramaError =>
      new ProgramaError('unavailable', `cannot use git in ${directory}: ${why}`);
    const options = { cwd: directory, env: environment([]), extendEnv: false, maxBuffer: 4 * 1024 * 1024 };
    // This follows includes, and runs nothing.
    const listing = await runProgram('git', ['config', '--list', '--name-only', '--show-scope', '-z'], options);
    if (listing.exitCode !== 0) throw refuse(listing.stderr.trim().split('\n')[0] || 'git did not run');
    if (!`\0${listing.stdout}`.includes(`\0command\0${NO_FSMONITOR}\0`)) throw refuse('it needs git 2.31 or later');

    const keys = [...new Set(listing.stdout.split('\0'))];
    const overrides = keys.flatMap(overridesOf);
    // Bytes that are not UTF-8 would not survive the way back, and the override would miss.
    if (overrides.length > MAX_OVERRIDES || overrides.some(([key]) => key.includes('\ufffd'))) {
      throw refuse('its configuration names programs that cannot be turned off');
    }
    const hasRemote = keys.some((key) => /^remote\..*\.url$/.test(key));
    return new Git(directory, overrides, hasRemote);
  }

  /** The names of the filters that would change files as they are checked out. */
  get checkoutFilters(): string[] {
    return [...new Set(this.overrides.flatMap(([key]) => /^filter\.(.*)\.(smudge|process)$/s.exec(key)?.[1] ?? []))];
  }

  /** Git that does run filters. Only for a caller who has asked for just that. */
  withFilters(): Git {
    const others = this.overrides.filter(([key]) => !key.startsWith('filter.'));
    return new Git(this.directory, others, this.hasRemote);
  }

  /** Put `--end-of-options` or `--` before any text of a user's. */
  run(command: GitCommand, args: string[], options?: GitOptions): Promise<RunResult> {
    return this.start('git', [...command.split(' '), ...COMMANDS[command], ...args], options);
  }

  /** GitHub's command line, for those of its commands that only ask git about remotes and branches. */
  gh(args: string[], options?: GitOptions): Promise<RunResult> {
    return this.start('gh', args, options);
  }

  private start(program: string, args: string[], options: GitOptions = {}): Promise<RunResult> {
    const env = { ...options.env, ...environment(this.overrides) };
    return runProgram(program, args, { ...options, cwd: this.directory, env, extendEnv: false });
  }
}
