import { createHash } from 'node:crypto';
import { agentOf } from '../../../../agents/index.ts';
import { type Conversation, type Dialog, dialogOn, type Screen, withoutFrame } from '../../../../agents/kit/screen.ts';
import { Throttle } from '../../../../base/scheduling/throttle.ts';
import type { QuestionView } from '../../../../protocol/agents.ts';
import { MAX_REPORT_LENGTH } from '../../../../protocol/request-limits.ts';
import type { VirtualTerminal } from '../../../../vt/terminal.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import type { Log } from '../../../host/log.ts';
import type { SurfaceAgent } from '../../../model/agents.ts';
import { agentIdOf, nowInSeconds, passableText } from '../claims.ts';
import { sampleOf, squeezed } from '../detection/sample.ts';
import type { Tracked } from '../tracked.ts';

/** The rest between two looks. An agent that waits may keep a spinner going. */
const REST_MS = { expecting: 40, waiting: 400 };
const EXPECTING_SECONDS = 3;
/** A dialog that has not changed this long after a key was not answered by it. */
export const KEY_TAKEN_SECONDS = 5;
/** The room that an agent may leave under a dialog that is taller than the screen. */
const SPARE_ROWS = 3;
/** So much of a command's start or end shows that a hook's text belongs to a dialog. */
const EXCERPT_LENGTH = 60;
const TOOL_NAME = /^[\w.-]+: /;

/** A dialog that is open. */
export interface OpenDialog extends Dialog {
  id: string;
  /** All that it says, however that is wrapped. */
  content: string;
  /** When it was first seen, in Unix seconds. */
  seenAt: number;
}

const dialogs = new WeakMap<SurfaceAgent, OpenDialog | undefined>();

export const conversationOf = (agent: SurfaceAgent): Conversation => agentOf(agentIdOf(agent))?.conversation ?? {};

export function screenOf(vt: VirtualTerminal): Screen {
  const { lines, cellsOf } = sampleOf(vt, null);
  return {
    lines: lines.map(withoutFrame),
    isFull: lines.length >= vt.screen.rows - SPARE_ROWS,
    backgroundAt: (line, index) => cellsOf(line).styles[index]?.bg ?? 0,
  };
}

/** An agent may have reported its next request already, so a hook's text counts only if the dialog bears it out. */
function bearsOut({ gist, words, isCut }: Dialog, reported: string): boolean {
  const subject = reported.replace(TOOL_NAME, '');
  if (reported.length >= MAX_REPORT_LENGTH) return false;
  if (isCut) {
    const [whole, shown] = [squeezed(subject), squeezed(words)];
    const ends = [whole.slice(0, EXCERPT_LENGTH), whole.slice(-EXCERPT_LENGTH)];
    return whole.length > EXCERPT_LENGTH && ends.some((end) => shown.includes(end));
  }
  // A command's own lines can look like the start of a dialog, and then the gist is only its last lines.
  const shown = squeezed(gist);
  let end = '';
  for (const line of subject.split('\n').reverse()) if (end.length < shown.length) end = squeezed(line) + end;
  return end === shown;
}

/** What an agent asks, in words that scripts may be given. Those of an OSC 7501 record are not among them. */
export function questionOf(agent: SurfaceAgent): QuestionView | undefined {
  if (agent.status?.state !== 'blocked') return undefined;
  const [dialog, reported] = [dialogs.get(agent), passableText(agent, 'blocked')];
  if (!dialog) return reported ? { text: reported, id: null, choices: [] } : undefined;
  const isReported = !!reported && (!dialog.gist || bearsOut(dialog, reported));
  const text = isReported ? reported : dialog.gist;
  // Nobody can approve what they cannot read.
  if (dialog.isCut && !isReported && agent.status.kind !== 'question') return { text, id: null, choices: [] };
  const choices = dialog.choices.map(({ label, detail, isTyped }) => ({ label, detail, isTyped }));
  return { text, id: dialog.id, choices };
}

/** Reads the dialog of an agent that needs input. Only output starts a timer. */
export class QuestionWatch {
  private readonly looks: Throttle;
  /** The last dialog since the agent began to need input. */
  private last: OpenDialog | undefined;

  /** `onChange` is told whether the dialog follows another that the person has been told of. */
  constructor(
    log: Log,
    private readonly terminal: Terminal,
    private readonly agent: Tracked,
    private readonly onChange: (isAnother: boolean) => void,
  ) {
    this.looks = new Throttle(
      async () => void (await this.look()),
      (error) => log.error('questions', error),
    );
    terminal.onOutput(() => this.lookSoon());
    terminal.hooks.on('input', () => this.lookSoon()).on('disposed', () => this.looks.dispose());
  }

  /** The agent's state may have changed. */
  noteChange(): void {
    this.lookSoon();
    if (this.agent.data.status?.state === 'blocked') return;
    this.last = undefined;
    dialogs.delete(this.agent.data);
  }

  /** The dialog that keys would go to now. */
  async look(): Promise<OpenDialog | undefined> {
    const { data, screen } = this.agent;
    if (data.status?.state !== 'blocked') return undefined;
    const { box, knowsBox } = await screen.look();
    // With the input box in view, the words of a dialog are only being quoted.
    const found = box && knowsBox ? undefined : dialogOn(screenOf(this.terminal.vt), conversationOf(data));
    const [before, dialog] = [dialogs.get(data), found && this.identify(found)];
    dialogs.set(data, dialog);
    const { last } = this;
    this.last = dialog ?? last;
    if (dialog?.id === before?.id) return dialog;
    const isAnother = !!dialog && !!last && dialog.id !== last.id;
    this.onChange(isAnother && (squeezed(dialog.gist) !== squeezed(last.gist) || this.wasKeyedSince(last)));
    return dialog;
  }

  private wasKeyedSince({ seenAt }: OpenDialog): boolean {
    return this.agent.input.answeredAt >= seenAt;
  }

  /** The same words get another id after another state, or after a key that could have answered them. */
  private identify(dialog: Dialog): OpenDialog | undefined {
    const { last } = this;
    const { status } = this.agent.data;
    const { answeredAt } = this.agent.input;
    if (status?.state !== 'blocked') return undefined;
    const labels = dialog.choices.map(({ label, detail = '' }) => label + detail);
    const content = squeezed([dialog.words, ...labels].join('\0')).replace(/[─╌━]/g, '');
    // The agent may not have read that key yet, and then ours would go to whatever comes next.
    if (content === last?.content && this.wasKeyedSince(last) && nowInSeconds() - answeredAt < KEY_TAKEN_SECONDS) {
      this.looks.request(REST_MS.waiting);
      return undefined;
    }
    const hash = createHash('sha256').update([this.terminal.surface.id, status.since, answeredAt, content].join());
    const id = hash.digest('hex').slice(0, 16);
    return { ...dialog, id, content, seenAt: id === last?.id ? last.seenAt : nowInSeconds() };
  }

  private lookSoon(): void {
    const { status } = this.agent.data;
    if (status?.state !== 'blocked') return;
    const isExpecting = nowInSeconds() - Math.max(status.since, this.agent.input.answeredAt) < EXPECTING_SECONDS;
    this.looks.request(isExpecting ? REST_MS.expecting : REST_MS.waiting);
  }
}
