import type { Driver } from '../support/driver.ts';
import opencode, { setUpAs } from './opencode.ts';

export default {
  ...opencode,
  id: 'kilo',
  npm: { name: '@kilocode/cli', version: '7.7.7', bin: 'bin/kilo' },
  // It asks what to do instead.
  permission: { allow: ['Enter'], deny: ['Escape', 'Enter'] },
  setUp: (setting) => ({
    ...setUpAs('kilo', '@kilocode/plugin', setting),
    ...{ KILO_TELEMETRY_LEVEL: 'off', KILO_DISABLE_CODEBASE_INDEXING: '1', KILO_DISABLE_SESSION_INGEST: '1' },
  }),
} satisfies Driver;
