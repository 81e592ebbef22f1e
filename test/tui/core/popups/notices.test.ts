import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Notices } from '../../../../src/tui/core/popups/notices.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a key ends a notice, once there has been time to see it', () => {
  const notices = new Notices(() => {});
  notices.show('There is no workspace 9');
  notices.hurry();
  vi.advanceTimersByTime(1000);
  notices.hurry();
  expect(notices.current).toBeDefined();
  vi.advanceTimersByTime(500);
  expect(notices.current).toBeUndefined();
});

test('warnings about the settings outlast keys and popups', () => {
  const notices = new Notices(() => {});
  notices.showSettingsWarnings(['line 3: unknown setting']);
  notices.hurry();
  notices.makeWay();
  vi.advanceTimersByTime(5000);
  expect(notices.current?.text).toBe('line 3: unknown setting');
});
