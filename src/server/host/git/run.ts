import { isAbsolute } from 'node:path';
import { ProgramaError } from '../../../protocol/errors.ts';
import { runProgram, type Watching } from '../run.ts';
import type { RunResult, Streams } from '../runner.ts';

/*
 * The only way in which the server runs git. A repository's configuration can name programs for git to run, and the
 * server runs git wherever a terminal happens to go: an unpacked archive must not be able to use that. The person's
 * own configuration, global and system, is trusted, so their ignore rules and their filters apply.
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
  apply: ['--cached'],
  'ls-files': [],
  'rev-parse': [],
  'update-index': [],
  'cat-file': [],
  'commit-tree': ['--no-gpg-sign'],
  'for-each-ref': [],
  'hash-object': ['--no-filters'],
  'ls-tree': [],
  'merge-base': [],
  'merge-tree': ['--write-tree'],
  'update-ref': [],
  'write-tree': [],
  'check-ref-format': [],
  'check-attr': [],
  'rev-list': [],
  'symbolic-ref': [],
  config: [],
  init: ['--bare', '--quiet', '--template='],
  'pack-objects': [],
  prune: [],
  repack: ['--quiet'],
  'worktree list': ['--porcelain'],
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
  /^(diff\.(external|.*\.(textconv|command))|merge\..*\.driver|gpg\.(.*\.)?(program|defaultkeycommand))$/s;
const HOOK = /^(hook\..*\.)command$/s;
const FILTER = /^filter\.(.*)\.(clean|smudge|process)$/s;
const FILTER_KEYS = ['clean', 'smudge', 'process', 'required'];
/** Git LFS runs these in its turn. */
const LFS_EXTENSION = /^lfs\.extension\./i;
const OWN_SCOPES = ['system', 'global', 'command'];
const MAX_OVERRIDES = 500;

/** Nobody is there to answer, and we read what is printed. */
const UNATTENDED = {
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  LC_ALL: 'C',
};

/** A partial clone fetches what it lacks, through a transport that its configuration chooses. */
const NO_FETCH = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
const STEERS_FETCH =
  /^(core\.(sshcommand|gitproxy|askpass|alternaterefscommand)$|remote\..*\.(uploadpack|vcs)$|(credential|protocol|http|fetch)\.)/s;

/** Most of these are about one repository or one command, and the server may have been started from inside that. */
const STEERS_GIT = /^(GIT_|GH_(REPO|FORCE_TTY|DEBUG)$|CLICOLOR_FORCE$)/;
/** These say how the person's git is set up everywhere. */
const SETS_UP_GIT =
  /^GIT_(CONFIG_(NOSYSTEM$|KEY_|VALUE_)|ATTR_NOSYSTEM$|SSH|SSL_|HTTP_|PROXY_|LFS_|ASKPASS$|ALLOW_PROTOCOL$)/;
const NAMES_A_PATH = /^GIT_(CONFIG_(GLOBAL|SYSTEM)|EXEC_PATH|TEMPLATE_DIR)$/;

type Setting = [key: string, value: string];
type Variables = Record<string, string>;

interface ConfigEntry {
  key: string;
  value: string;
  /** The person's, and not the repository's. */
  isOwn: boolean;
}

/** A relative folder on PATH would be looked up in the repository. */
export const trustedPath = (): string[] => (process.env.PATH ?? '/usr/bin:/bin').split(':').filter(isAbsolute);

function isInherited([name, value = '']: [string, string | undefined]): boolean {
  if (NAMES_A_PATH.test(name)) return value === '' || isAbsolute(value);
  return SETS_UP_GIT.test(name) || !STEERS_GIT.test(name);
}

/** Settings in the environment beat every file, and reach the git that `gh` runs. Ours follow the person's own. */
function environment(settings: Setting[]): Variables {
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(isInherited)),
    ...UNATTENDED,
    PATH: trustedPath().join(':'),
    GIT_CONFIG_COUNT: String(first + settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${first + index}`, key],
        [`GIT_CONFIG_VALUE_${first + index}`, value],
      ]),
    ),
  };
}

const guarded = (overrides: Setting[]): Variables => ({
  ...environment([...Object.entries(SETTINGS), ...overrides]),
  GIT_OPTIONAL_LOCKS: '0',
});

/** The output of `git config --list --show-scope -z`. A key without a value means true. */
function parseConfig(listing: string): ConfigEntry[] {
  const entries = listing.matchAll(/([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g);
  return Array.from(entries, ([, scope = '', key = '', value = 'true']) => {
    return { key, value, isOwn: OWN_SCOPES.includes(scope) };
  });
}

/** The filters in which the repository has a say. One that only repeats the person's own commands is theirs. */
function foreignFilters(config: ConfigEntry[]): string[] {
  const own = new Map(config.filter(({ isOwn }) => isOwn).map(({ key, value }) => [key, value]));
  const foreign = config.filter(({ key, value, isOwn }) => !isOwn && own.get(key) !== value);
  return [...new Set(foreign.flatMap(({ key }) => (LFS_EXTENSION.test(key) ? 'lfs' : (FILTER.exec(key)?.[1] ?? []))))];
}

function overridesOf(key: string): Setting[] {
  if (HOOK.test(key)) return [[key.replace(HOOK, '$1enabled'), 'false']];
  return NAMES_A_PROGRAM.test(key) ? [[key, '']] : [];
}

export interface GitOptions extends Streams, Watching {
  timeout?: number;
  /** Past this much output, git is ended, and the result has no exit code. */
  maxBuffer?: number;
  /** Such as GIT_INDEX_FILE. */
  env?: Record<string, string>;
  /** Unlike `env`, these beat the server's own variables. */
  overrides?: Record<string, string>;
}

/** Git, disarmed for one directory. Open one for each job and do not keep it, since the configuration can change. */
export class Git {
  private constructor(
    readonly directory: string,
    private readonly config: ConfigEntry[],
    private readonly env: Variables,
    private readonly fetchBan: Variables,
  ) {}

  /** Fails with `unavailable` if git cannot be made safe there. `place` holds variables such as GIT_DIR. */
  static async open(directory: string, place: Variables = {}): Promise<Git> {
    const refuse = (why: string): ProgramaError =>
      new ProgramaError('unavailable', `cannot use git in ${directory}: ${why}`);
    const options = { cwd: directory, env: { ...guarded([]), ...place }, extendEnv: false, maxBuffer: 4 * 1024 * 1024 };
    // This follows includes, and runs nothing.
    const listing = await runProgram('git', ['config', '--list', '--show-scope', '-z'], options);
    if (listing.exitCode !== 0) throw refuse(listing.stderr.trim().split('\n')[0] || 'git did not run');
    const config = parseConfig(listing.stdout);
    const sign = config.findLast(({ key }) => key === NO_FSMONITOR);
    if (!sign?.isOwn || sign.value !== '') throw refuse('it needs git 2.31 or later');

    const overrides = [
      ...[...new Set(config.map(({ key }) => key))].flatMap(overridesOf),
      ...foreignFilters(config).flatMap((name) => FILTER_KEYS.map((key): Setting => [`filter.${name}.${key}`, ''])),
    ];
    // Bytes that are not UTF-8 would not survive the way back, and the override would miss.
    if (overrides.length > MAX_OVERRIDES || overrides.some(([key]) => key.includes('\ufffd'))) {
      throw refuse('its configuration names programs that cannot be turned off');
    }
    return new Git(directory, config, { ...guarded(overrides), ...place }, NO_FETCH);
  }

  /** The value that git goes by. Write the key as `git config --list` does: its first and last part in lower case. */
  setting(key: string): string | undefined {
    return this.config.findLast((entry) => entry.key === key)?.value;
  }

  /** Whether the repository's own configuration has such a key. */
  repositorySets(keys: RegExp): boolean {
    return this.config.some(({ key, isOwn }) => !isOwn && keys.test(key));
  }

  /** Git that lets a partial clone fetch what it lacks. Unless the person has asked, only by their own transports. */
  withFetch({ isAsked }: { isAsked: boolean }): Git {
    return isAsked || !this.repositorySets(STEERS_FETCH) ? new Git(this.directory, this.config, this.env, {}) : this;
  }

  get remotes(): string[] {
    return [...new Set(this.config.flatMap(({ key }) => /^remote\.(.*)\.url$/s.exec(key)?.[1] ?? []))];
  }

  /** The filters that do not run here. Git may take a file that uses one for changed when it is not. */
  get disabledFilters(): string[] {
    return foreignFilters(this.config);
  }

  /** Put `--end-of-options` or `--` before any text of a user's. */
  run(command: GitCommand, args: string[], options?: GitOptions): Promise<RunResult> {
    return this.start(
      'git',
      [...command.split(' '), ...COMMANDS[command], ...args],
      { ...this.env, ...this.fetchBan },
      options,
    );
  }

  /**
   * Any command, just as if the person had typed it: hooks and filters run, and a partial clone fetches. Only for what
   * they have asked for outright, such as a new worktree.
   */
  runAsUser(args: string[], options?: GitOptions): Promise<RunResult> {
    return this.start('git', args, environment([]), options);
  }

  /** GitHub's command line, for those of its commands that only ask git about remotes and branches. */
  gh(args: string[], options?: GitOptions): Promise<RunResult> {
    return this.start('gh', args, { ...this.env, ...this.fetchBan }, options);
  }

  private start(program: string, args: string[], own: Variables, options: GitOptions = {}): Promise<RunResult> {
    const { overrides, ...others } = options;
    const env = { ...options.env, ...own, ...overrides };
    return runProgram(program, args, { ...others, cwd: this.directory, env, extendEnv: false });
  }
}
