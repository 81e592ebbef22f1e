const NOTICE_MS = 5000;
const WARNING_MS = 12_000;

export interface Notice {
  text: string;
  tone: 'info' | 'error';
}

/** What the interface shows for a moment, and then takes away by itself. */
export class Notices {
  current: Notice | undefined;

  private noticeTimer: NodeJS.Timeout | undefined;
  private shownWarnings = '';

  constructor(private readonly onChange: () => void) {}

  show(text: string, tone: Notice['tone'] = 'info', forMs = NOTICE_MS): void {
    this.current = { text, tone };
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => this.dismiss(), forMs);
    this.onChange();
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
}
