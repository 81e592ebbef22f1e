import { messageOf } from '../../../protocol/errors.ts';
import type { ResultOf } from '../../../protocol/methods/index.ts';
import { freeBranch, numbered, slugOf } from '../../../protocol/tasks.ts';
import type { App } from '../../core/app.ts';
import { type Line, lineOf, textOf } from '../../core/components/line-edit.ts';
import { askingForTrust } from '../../core/components/trust.ts';

export type Choices = ResultOf<'client.task_choices'>;

export const FIELDS = ['prompt', 'agent', 'base', 'branch'] as const;
export type Field = (typeof FIELDS)[number];

/** A task that this form has sent off. */
export interface Sent {
  branch: string;
  agent: string;
  isStarted: boolean;
  warning?: string;
}

interface Texts {
  prompt: Line;
  /** Empty means the name that is made from the prompt. */
  branch: Line;
}

const blank = (): Texts => ({ prompt: lineOf(''), branch: lineOf('') });

/** What is in the form. It outlasts the popup, since a stray click must not cost a paragraph. */
export class Draft {
  texts = blank();
  field: Field = 'prompt';
  choices: Choices = { repo: '', agents: [], bases: [], taken: [] };
  agent = '';
  base = '';
  sent: Sent[] = [];
  error: string | undefined;
  isShown = false;
  /** Counts changes. */
  version = 0;

  private workspaceId = '';
  /** Those that failed after the person had begun the next. Each comes back once the form is free. */
  private readonly returned: (Texts & { error: string })[] = [];
  private lastStart: Promise<unknown> = Promise.resolve();

  constructor(private readonly app: App) {}

  /** For the repository that a workspace is in. */
  async load(workspace_id: string): Promise<void> {
    const choices = await this.app.call('client.task_choices', { workspace_id });
    const [agent = '', base = ''] = [choices.agents[0], choices.bases[0]];
    this.workspaceId = workspace_id;
    this.change({ choices, agent, base, field: 'prompt', sent: this.sent.filter(({ isStarted }) => !isStarted) });
  }

  change(changes: Partial<Draft>): void {
    Object.assign(this, changes, { version: this.version + 1 });
    this.app.session.invalidate();
  }

  type(field: keyof Texts, line: Line): void {
    this.change({ texts: { ...this.texts, [field]: line }, field, error: undefined });
  }

  get suggestedBranch(): string {
    const prompt = textOf(this.texts.prompt).trim();
    const taken = [...this.choices.taken, ...this.sent.map(({ branch }) => branch)];
    return prompt && freeBranch(numbered(slugOf(prompt)), taken);
  }

  /** Returns at once, with the form ready for the next. */
  submit(): void {
    const { app, texts, agent, base } = this;
    const { repo } = this.choices;
    const [prompt, branch] = [textOf(texts.prompt).trim(), textOf(texts.branch).trim() || undefined];
    if (!prompt && !branch) return;
    const sent: Sent = { branch: branch ?? this.suggestedBranch, agent, isStarted: false };
    this.change({ sent: [...this.sent, sent], texts: blank(), field: 'prompt', error: undefined });
    this.bringBack();
    const workspace_id = this.workspaceId;
    const call = (): Promise<ResultOf<'task.new'>> =>
      app.session.server.call('task.new', { repo, prompt, branch, agent, base, workspace_id });
    // In turn, so that the person is asked about trust only once.
    this.lastStart = this.lastStart
      .then(() => askingForTrust(app, call))
      .then(
        ({ task, warning }) => {
          Object.assign(sent, { branch: task.branch, isStarted: true, warning });
          app.session.server.tell('client.task_chosen', { repo, agent, base });
          if (!this.isShown) app.notices.show([`Started ${task.branch}`, warning].filter(Boolean).join('. '));
          this.change({});
        },
        (failure: unknown) => {
          const error = `${sent.branch} was not started: ${messageOf(failure)}`;
          this.returned.push({ ...texts, error });
          this.change({ sent: this.sent.filter((each) => each !== sent), error });
          this.bringBack();
          if (!this.isShown) app.notices.show(error, 'error');
        },
      );
  }

  private bringBack(): void {
    const next = textOf(this.texts.prompt).trim() ? undefined : this.returned.shift();
    if (next) this.change({ texts: next, error: next.error });
  }
}
