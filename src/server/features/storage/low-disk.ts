import { GB } from '../../../base/wording/sizes.ts';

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
