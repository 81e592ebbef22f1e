import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LeftOutReporter } from './test/support/left-out.ts';

/** Source that a test imports finds the package's files as its bundle in `dist/` does. */
const asIfBundled = {
  name: 'as-if-bundled',
  transform: (code: string, file: string) =>
    file.endsWith('/src/base/paths.ts') ? code.replace('import.meta.dirname', "$& + '/../../dist'") : undefined,
};

export default defineConfig({
  plugins: [asIfBundled],
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    reporters: ['default', new LeftOutReporter()],
    // These have a runner of their own.
    exclude: ['test/agents/**'],
    // Most tests spend their time waiting for other processes.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Tests wait on conditions, so these only bound a failure on a busy machine.
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
