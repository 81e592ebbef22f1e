import { EventEmitter, once } from 'node:events';
import type { TaskView } from '../../../../protocol/client-events.ts';
import { type ErrorCode, hasCode, messageOf, ProgramaError } from '../../../../protocol/errors.ts';
import type { ResultOf } from '../../../../protocol/methods/index.ts';
import { plainOutput } from '../../../../protocol/wording/output.ts';
import type { Core } from '../../../core/core.ts';
import { inheritedEnvironment, panePath } from '../../../core/terminals/environment.ts';
import type { Git, GitOptions } from '../../../host/git/run.ts';
import { type RunResult, runProgram, type Watching } from '../../../host/run.ts';
import type { Subject } from './subject.ts';

const KEPT_CHARACTERS = 32 * 1024;
const LAST_LINES = 30;
const MAX_LINE = 400;
const MAX_LANDED = 100;
const MAX_NAMED = 10;
/** The row shows these in places of their own. */
const SAID_OTHERWISE = ['conflict', 'check_failed', 'worktree_busy'] as const;

function lastLines(output: string): string {
  const lines = plainOutput(output).trimEnd().split('\n').slice(-LAST_LINES);
  return lines.map((line) => line.slice(0, MAX_LINE)).join('\n');
}

export function named(files: string[]): string {
  const more = files.length > MAX_NAMED ? ` and ${files.length - MAX_NAMED} more` : '';
  return files.slice(0, MAX_NAMED).join(', ') + more;
}

/** What the task's agent could mend. */
export type Fault =
  | { kind: 'conflict'; files: string[]; needsRebase?: boolean }
  | { kind: 'check'; command: string; output: string }
  | { kind: 'commit'; output: string };

export interface Ran {
  ok: boolean;
  /** Its last lines. */
  output: string;
}

/** One landing, sync, pull request or drop of one task. After a failure it stays, to say what went wrong. */
export class Job {
  step: string | undefined = 'Queued';
  check: TaskView['check'];
  problem: string | undefined;
  error: string | undefined;
  fault: Fault | undefined;
  /** The task's files when it failed. Once they change, the failure is forgotten. */
  tree: string | undefined;
  hasLanded = false;
  text = '';
  printed = 0;
  readonly controller = new AbortController();

  constructor(
    private readonly core: Core,
    readonly subject: Subject,
    private readonly changed: (showsInRow: boolean) => void,
  ) {}

  get output(): string {
    return lastLines(this.text);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** It throws if the job has been cancelled. */
  begin(step: string): void {
    this.signal.throwIfAborted();
    this.step = step;
    this.changed(true);
  }

  /** The person's own git. `isQuiet` is for a command that runs no hook, and whose chatter would mislead. */
  git(git: Git, args: string[], { isQuiet, ...options }: GitOptions & { isQuiet?: boolean } = {}): Promise<Ran> {
    const overrides = this.core.sshAgent.environment();
    const run = (watching: Watching): Promise<RunResult> => git.runAsUser(args, { ...options, ...watching, overrides });
    return this.watch(run, { isQuiet, mustFinish: options.mustFinish });
  }

  async gitOrFail(git: Git, args: string[], options?: GitOptions): Promise<void> {
    const { ok, output } = await this.git(git, args, options);
    if (!ok) throw failure('git_command_failed', `git ${args[0]} failed`, output);
  }

  /** A command of programa.json. */
  shell(command: string, cwd: string, variables: Record<string, string>): Promise<Ran> {
    const { sshAgent, settings } = this.core;
    const own = { PATH: panePath(settings.values), PWD: cwd, ...variables };
    const env = { ...inheritedEnvironment(), ...sshAgent.environment(), ...own };
    this.print(`$ ${command}\n`);
    return this.watch((watching) =>
      runProgram('/bin/sh', ['-c', command], { cwd, env, extendEnv: false, ...watching }),
    );
  }

  private print(text: string): void {
    this.text = (this.text + text).slice(-KEPT_CHARACTERS);
    this.printed += text.length;
    this.changed(false);
  }

  private async watch(
    run: (watching: Watching) => Promise<RunResult>,
    { isQuiet = false, mustFinish = false } = {},
  ): Promise<Ran> {
    let output = '';
    const onOutput = (text: string): void => {
      output = (output + text).slice(-KEPT_CHARACTERS);
      if (!isQuiet) this.print(text);
    };
    const cancelSignal = mustFinish ? undefined : this.signal;
    cancelSignal?.throwIfAborted();
    const { exitCode, stderr } = await run({ cancelSignal, onOutput });
    cancelSignal?.throwIfAborted();
    return { ok: exitCode === 0, output: lastLines(output || stderr) };
  }
}

export const failure = (code: ErrorCode, what: string, output: string): ProgramaError =>
  new ProgramaError(code, output ? `${what}:\n${output}` : what, { output });

/** What is being done to tasks, one job for each at a time. */
export class Jobs extends EventEmitter<{ changed: [] }> {
  /** Looks at a task whose job is over. */
  onEnded: (path: string) => Promise<void> | undefined = () => undefined;
  private readonly byPath = new Map<string, Job>();
  private readonly running = new Set<Promise<unknown>>();
  private landed: string[] = [];
  /** Unlike any that a caller has had from an earlier server. */
  private revision = Date.now();

  constructor(private readonly core: Core) {
    super();
    this.setMaxListeners(0);
    core.beforeExit(() => {
      this.cancel();
      return Promise.allSettled(this.running);
    });
  }

  of(path: string): Job | undefined {
    return this.byPath.get(path);
  }

  /** `problem` is what the row says if it fails. `turn` runs the work when its turn has come. */
  async run<Result>(
    subject: Subject,
    problem: string,
    work: (job: Job) => Promise<Result>,
    turn: (start: () => Promise<Result>) => Promise<Result> = (start) => start(),
  ): Promise<Result> {
    const { name, path } = subject;
    const busy = this.of(path)?.step;
    if (busy) throw new ProgramaError('worktree_busy', `${name} is busy: ${busy.toLowerCase()}`, { branch: name });
    const job = new Job(this.core, subject, (showsInRow) => this.changed(showsInRow));
    this.landed = this.landed.filter((each) => each !== path).slice(-MAX_LANDED);
    this.byPath.delete(path);
    this.byPath.set(path, job);
    this.changed(true);
    const done = new Promise<Result>((resolve, reject) => {
      job.signal.addEventListener('abort', () => job.step === 'Queued' && reject(job.signal.reason));
      const start = async (): Promise<Result> => {
        job.begin('Starting');
        return work(job);
      };
      turn(start).then(resolve, reject);
    });
    try {
      return await this.beforeExit(done);
    } catch (error) {
      if (!hasCode(error, 'cancelled')) job.error = messageOf(error);
      if (job.error && !SAID_OTHERWISE.some((code) => hasCode(error, code))) job.problem ??= problem;
      throw error;
    } finally {
      job.step = undefined;
      if (job.hasLanded) this.landed.push(path);
      if (job.check === 'running') job.check = undefined;
      if (!job.error) this.byPath.delete(path);
      this.changed(true);
      const look = this.onEnded(path);
      // The caller may change the files at once, and a failure is tied to what they were.
      if (job.error) await look;
    }
  }

  /** The server neither ends nor restarts in the middle of it. */
  beforeExit<Result>(work: Promise<Result>): Promise<Result> {
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }

  /** A failure no longer says anything about the task. */
  forget(path: string): void {
    if (!this.of(path)?.step && this.byPath.delete(path)) this.changed(true);
  }

  /** Returns the names of those that were under way. */
  cancel(paths?: string[], asker?: object): string[] {
    const jobs = this.all(asker).filter(({ step, subject }) => step && (paths?.includes(subject.path) ?? true));
    for (const { controller, subject } of jobs) {
      controller.abort(new ProgramaError('cancelled', `${subject.name} was cancelled`));
    }
    return jobs.map(({ subject }) => subject.name);
  }

  async progress(after: number | undefined, signal: AbortSignal, asker?: object): Promise<ResultOf<'task.progress'>> {
    if (after === this.revision) await once(this, 'changed', { signal }).catch(() => {});
    const jobs = this.all(asker).map(({ subject, step = null, error = null, fault, text, printed }) => {
      return { branch: subject.name, path: subject.path, step, error, fixable: !!fault, output: text, printed };
    });
    return { revision: this.revision, jobs, landed: this.landed };
  }

  private all(asker: object | undefined): Job[] {
    return [...this.byPath.values()].filter(({ subject }) => !asker || subject.asker === asker);
  }

  private changed(showsInRow: boolean): void {
    this.revision++;
    this.emit('changed');
    if (showsInRow) this.core.publish();
  }
}
