import { messageOf } from '../../../protocol/errors.ts';

const NOTICE_MS = 5000;
/** Someone who types on has no more use for a notice, but keys typed ahead must not take it away unseen. */
const GLANCE_MS = 1500;
const WARNING_MS = 12_000;
/** A menu can outlast what it was opened on, whose id means nothing to the person. */
const GONE = /^no such (\w+): [\dA-F-]{36}$/;
const SCREEN_WORDS: Record<string, string> = { surface: 'tab', window: 'session' };

export interface Notice {
  text: string;
  tone: 'info' | 'error';
}

/** What the interface shows for a moment, and then takes away by itself. */
export class Notices {
  current: Notice | undefined;

  private noticeTimer: NodeJS.Timeout | undefined;
  private shownAt = 0;
  private shownWarnings = '';

  constructor(private readonly onChange: () => void) {}

  show(text: string, tone: Notice['tone'] = 'info', forMs = NOTICE_MS): void {
    this.current = { text, tone };
    this.shownAt = performance.now();
    this.dismissIn(forMs);
    this.onChange();
  }

  showFailure(error: unknown): void {
    const message = messageOf(error);
    const kind = GONE.exec(message)?.[1];
    this.show(kind ? `That ${SCREEN_WORDS[kind] ?? kind} has closed` : message, 'error');
  }

  /** The person has pressed a key. Warnings about the settings stay, to be read while they are mended. */
  hurry(): void {
    if (this.isPassing) this.dismissIn(Math.max(0, this.shownAt + GLANCE_MS - performance.now()));
  }

  /** A popup opens, which an earlier notice would cover. */
  makeWay(): void {
    if (this.isPassing) this.dismiss();
  }

  dismiss(): void {
    this.current = undefined;
    this.onChange();
  }

  /** Each set of warnings is shown once, and goes as soon as it is mended. */
  showSettingsWarnings(warnings: string[]): void {
    const text = warnings.join('\n');
    if (text && text !== this.shownWarnings) this.show(text, 'error', WARNING_MS);
    else if (!text && this.current?.text === this.shownWarnings) this.dismiss();
    this.shownWarnings = text;
  }

  private get isPassing(): boolean {
    return this.current !== undefined && this.current.text !== this.shownWarnings;
  }

  private dismissIn(ms: number): void {
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => this.dismiss(), ms);
  }
}
