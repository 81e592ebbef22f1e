import { setTimeout as sleep } from 'node:timers/promises';
import { type Choice, choiceMeaning, dialogOn } from '../../../../agents/kit/screen.ts';
import { type ErrorCode, ProgramaError } from '../../../../protocol/errors.ts';
import type { ParsedParamsOf } from '../../../../protocol/methods/index.ts';
import { encodeInput } from '../../../../vt/input/encode.ts';
import type { KeyEvent } from '../../../../vt/input/events.ts';
import { parseTmuxKey } from '../../../../vt/input/key-names.ts';
import { encodePaste } from '../../../../vt/input/paste.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { nowInSeconds } from '../claims.ts';
import { squeezed } from '../detection/sample.ts';
import { awaitsApproval } from '../prompt/guard.ts';
import { GAP_MS, pastable, Submission } from '../prompt/submit.ts';
import { type AgentTracker, trackerOf } from '../tracker.ts';
import { conversationOf, KEY_TAKEN_SECONDS, type OpenDialog, questionOf, screenOf } from './questions.ts';
import { until } from './until.ts';

type Params = Pick<ParsedParamsOf<'agent.answer'>, 'question_id' | 'choice' | 'text'>;

const KEY_TAKEN_MS = KEY_TAKEN_SECONDS * 1000;
/** A field may show only the end of a long text. */
const TEXT_END_LENGTH = 16;

/** One answer on its way into a dialog. Each key is pressed once, and only after a look that found that dialog. */
export class Answer {
  private readonly agent: AgentTracker;

  constructor(
    private readonly terminal: Terminal,
    private readonly params: Params,
  ) {
    this.agent = trackerOf(terminal);
  }

  /** Returns the label of the choice. */
  async send(signal: AbortSignal): Promise<string> {
    const { agent, terminal } = this;
    const text = this.params.text === undefined ? undefined : pastable(this.params.text);
    const first = await this.dialog();
    const index = this.indexIn(first);
    const choice = first.choices[index] as Choice;
    const { deafMs = 0 } = conversationOf(agent.data);
    await sleep(Math.max(0, deafMs - (nowInSeconds() - first.seenAt) * 1000));
    await until(KEY_TAKEN_MS, () => !agent.input.isTakenUp);
    signal.throwIfAborted();
    if (agent.input.isTakenUp) throw this.failure('input_busy', 'is being typed to. Nothing was sent');
    await agent.input.exclusively(() => this.pick(index, choice.isTyped ? text : undefined));
    if (text && !choice.isTyped) {
      await until(KEY_TAKEN_MS, () => !awaitsApproval(terminal));
      await new Submission(terminal, text, { force: false }).sendSoon(signal, 'Its request was refused all the same');
    }
    return choice.label;
  }

  private failure(code: ErrorCode, what: string): ProgramaError {
    const { ref, id } = this.terminal.surface;
    return new ProgramaError(code, `the agent in ${ref} ${what}`, { surface_id: id });
  }

  private async dialog(): Promise<OpenDialog> {
    const dialog = await this.agent.questions.look();
    if (dialog && questionOf(this.agent.data)?.id === this.params.question_id) return dialog;
    throw this.failure('stale', 'has moved on from that question, so it was not answered');
  }

  private indexIn({ choices }: OpenDialog): number {
    const { choice, text } = this.params;
    const typed = choices.findIndex(({ isTyped }) => isTyped);
    const no = choiceMeaning('no', choices);
    const forText = typed >= 0 ? typed : no;
    const named = typeof choice === 'string' ? choiceMeaning(choice, choices) : choice && choice - 1;
    const index = named ?? (text === undefined ? -1 : forText);
    if (!choices[index]) {
      const list = choices.map(({ label }, at) => `${at + 1}. ${label}`).join('; ');
      throw this.failure('invalid_params', `offers no such choice. It has: ${list}`);
    }
    if (text === undefined ? index === typed : index !== typed && index !== no)
      throw this.failure('invalid_params', `${index === typed ? 'needs a' : 'takes no'} text with that choice`);
    return index;
  }

  private press(...keys: string[]): void {
    const { pty, vt } = this.terminal;
    for (const key of keys) pty?.write(encodeInput(parseTmuxKey(key) as KeyEvent, vt.modes));
  }

  private get shown(): string {
    return screenOf(this.terminal.vt).lines.join('\n');
  }

  private async pick(index: number, text: string | undefined): Promise<void> {
    const { agent } = this;
    const { opensField, asksWhy } = conversationOf(agent.data);
    const { keys } = (await this.dialog()).choices[index] as Choice;
    if (!keys) await this.pointAt(index);
    if (text) await this.fillIn(text, keys ?? (opensField ? [opensField] : []));
    const before = this.dialogShown();
    this.press(...((!text && keys) || ['Enter']));
    agent.input.answeredAt = nowInSeconds();
    if (keys?.includes('Escape')) agent.input.interruptedAt = agent.input.answeredAt;
    const { status } = agent.data;
    // The next dialog may look just the same, but then the agent has reported something in between.
    const isTaken = (): boolean => this.dialogShown() !== before || agent.data.status?.since !== status?.since;
    const wasTaken = await until(KEY_TAKEN_MS, isTaken);
    await agent.questions.look();
    if (!wasTaken) throw this.failure('timeout', 'was sent the answer, but still shows its dialog');
    if (!keys?.includes('Escape') || !asksWhy?.test(this.shown)) return;
    // Those words may only be quoted, in the next request.
    const next = dialogOn(screenOf(this.terminal.vt), conversationOf(agent.data));
    if (choiceMeaning('yes', next?.choices ?? []) < 0) this.press('Enter');
  }

  private dialogShown(): string | undefined {
    const dialog = dialogOn(screenOf(this.terminal.vt), conversationOf(this.agent.data));
    return dialog && JSON.stringify([dialog.words, dialog.choices]);
  }

  private async pointAt(index: number): Promise<void> {
    for (let { pointer, isRow } = await this.dialog(); pointer !== index; ) {
      const [from = 0, [back, on]] = [pointer, isRow ? (['Left', 'Right'] as const) : (['Up', 'Down'] as const)];
      this.press(from < index ? on : back);
      const moved = await until(KEY_TAKEN_MS, async () => {
        const now = await this.agent.questions.look();
        return now && now.pointer !== from ? now : undefined;
      });
      // Where the pointer opens a field, that changes the dialog's words.
      const isAtField = moved?.pointer === index && moved.choices[index]?.isTyped;
      pointer = isAtField ? index : (await this.dialog()).pointer;
      if (pointer !== from + Math.sign(index - from))
        throw this.failure('timeout', 'did not move to that choice, so it was not answered');
    }
  }

  private async fillIn(text: string, opening: string[]): Promise<void> {
    const { terminal } = this;
    const line = text.replace(/\s+/g, ' ');
    const end = squeezed(line).slice(-TEXT_END_LENGTH);
    const count = (): number => squeezed(this.shown).split(end).length;
    const before = count();
    this.press(...opening);
    await sleep(GAP_MS);
    terminal.pty?.write(encodePaste(line, terminal.vt.modes.bracketedPaste));
    const isShown = await until(KEY_TAKEN_MS, () => count() > before);
    await sleep(GAP_MS);
    if (!isShown || count() <= before) throw this.failure('timeout', 'did not show the text, so Enter was not pressed');
  }
}
