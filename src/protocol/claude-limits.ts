import { join } from 'node:path';
import { dataFolder } from './paths.ts';

/** Where `programa statusline` leaves Claude's rate limits for the server. */
export const recordedLimitsPath = (): string => join(dataFolder(), 'claude-rate-limits.json');

export const RECORDED_LIMITS_VERSION = 1;

/** The windows that Claude reports, by their keys. */
export const CLAUDE_WINDOWS = {
  five_hour: { label: 'Current session', minutes: 300 },
  seven_day: { label: 'Weekly', minutes: 10_080 },
};
