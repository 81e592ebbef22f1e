import { statfs } from 'node:fs/promises';
import { homedir } from 'node:os';
import pLimit from 'p-limit';
import { GB, sizeText } from '../../../base/wording/sizes.ts';
import type { StorageView } from '../../../protocol/client-events.ts';
import type { Core } from '../../core/core.ts';
import type { Worktrees } from '../worktrees/create.ts';
import { sweep } from './clean.ts';
import { Job } from './job.ts';
import { type Scan, scanStorage } from './scan.ts';
import { SessionSizes } from './sessions.ts';

const FIRST_CHECK_MS = 60_000;
const CHECK_EVERY_MS = 15 * 60_000;
const SCAN_KEPT_MS = 5 * 60_000;

/** Watches the home volume, and runs scans and cleans one at a time. */
export class Storage {
  view: StorageView = { volume: null, progress: null };
  readonly sessions: SessionSizes;

  private readonly turns = pLimit(1);
  private readonly alarm = new LowDiskAlarm();
  private last: { at: number; scan: Scan } | undefined;
  private thresholdGb: number | undefined;

  constructor(
    private readonly core: Core,
    worktrees: Worktrees,
  ) {
    core.hooks.on('started', () => this.start()).on('settled', () => this.followSettings());
    core.fields.clientState.add(() => ({ storage: this.view }));
    worktrees.on('changed', () => this.forget());
    this.sessions = new SessionSizes(core);
  }

  private start(): void {
    const checkAfter = (delayMs: number): void => {
      setTimeout(() => void this.check().finally(() => checkAfter(CHECK_EVERY_MS)), delayMs).unref();
    };
    checkAfter(FIRST_CHECK_MS);
    this.thresholdGb = this.core.settings.values['storage.lowDiskWarningGB'];
    void this.readVolume();
  }

  /** A new threshold applies at once. */
  private followSettings(): void {
    const before = this.thresholdGb;
    this.thresholdGb = this.core.settings.values['storage.lowDiskWarningGB'];
    if (before !== undefined && before !== this.thresholdGb) void this.readVolume().then(() => this.warnIfLow());
  }

  /** The automatic clean-up, and then the warning if that was not enough. */
  async check(): Promise<void> {
    await this.run(undefined, (job) => sweep(this.core, job, () => this.forget())).catch((error) =>
      this.core.log.error('storage', error),
    );
    this.warnIfLow();
  }

  /** The last scan no longer holds. */
  forget(): void {
    this.last = undefined;
  }

  scan(refresh: boolean, signal: AbortSignal): Promise<Scan> {
    return this.run(signal, async (job) => {
      if (!refresh && this.last && Date.now() - this.last.at < SCAN_KEPT_MS) return this.last.scan;
      const scan = await scanStorage(this.core, job);
      job.checkWanted();
      this.last = { at: Date.now(), scan };
      return scan;
    });
  }

  run<Result>(signal: AbortSignal | undefined, work: (job: Job) => Promise<Result>): Promise<Result> {
    return this.turns(async () => {
      try {
        return await work(new Job(signal, (progress) => this.show({ progress })));
      } finally {
        this.show({ progress: null });
        await this.readVolume();
      }
    });
  }

  private async readVolume(): Promise<void> {
    const stats = await statfs(homedir()).catch(() => undefined);
    const volume = stats && { available_bytes: stats.bavail * stats.bsize, total_bytes: stats.blocks * stats.bsize };
    this.show({ volume: volume ?? null });
  }

  private warnIfLow(): void {
    const { find, notifier, settings } = this.core;
    const { volume } = this.view;
    if (!volume || !find.currentWindow) return;
    if (!this.alarm.sounds(volume.available_bytes, settings.values['storage.lowDiskWarningGB'])) return;
    const body = `${sizeText(volume.available_bytes)} is left. Storage shows what can be cleaned.`;
    notifier.post(find.surface({}), { title: 'Low disk space', subtitle: '', body, opens: 'storage' });
  }

  private show(change: Partial<StorageView>): void {
    this.view = { ...this.view, ...change };
    this.core.publish();
  }
}

const REARM_MARGIN_GB = 5;

/** Sounds once when space runs low, and not again until space has clearly come back. */
export class LowDiskAlarm {
  private isArmed = true;

  /** A threshold of 0 turns it off. */
  sounds(availableBytes: number, thresholdGb: number): boolean {
    if (thresholdGb === 0 || availableBytes > (thresholdGb + REARM_MARGIN_GB) * GB) this.isArmed = true;
    if (!this.isArmed || availableBytes >= thresholdGb * GB) return false;
    this.isArmed = false;
    return true;
  }
}
