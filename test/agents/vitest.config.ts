import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import type { Reporter } from 'vitest/node';
import base from '../../vitest.config.ts';

const drivers = JSON.parse(process.env.AGENTS_DRIVERS ?? '[]');

const project = (name: string, file: string, env = {}) => ({
  plugins: base.plugins,
  test: {
    ...{ name, env, root: import.meta.dirname, include: [file] },
    // An agent takes many seconds to start on a busy machine.
    ...{
      testTimeout: 240_000,
      hookTimeout: 120_000,
      expect: { poll: { timeout: 120_000, interval: 100 } },
    },
  },
});

/** Names them for `--again` in run.mjs. */
const failedProjects: Reporter = {
  onTestRunEnd(modules) {
    const names = modules.filter((module) => !module.ok()).map(({ project }) => project.name);
    writeFileSync(join(process.env.AGENTS_FOLDER, 'failed.json'), JSON.stringify(names));
  },
};

export default defineConfig({
  test: {
    reporters: ['default', failedProjects],
    // Much of a scenario is spent waiting.
    maxWorkers: availableParallelism() + 1,
    projects: [
      ...drivers.flatMap(({ id, needsInstall }) => [
        project(id, 'scenario.test.ts', { AGENT: id }),
        ...(needsInstall ? [project(`${id}-plain`, 'scenario.test.ts', { AGENT: id, WITHOUT_HOOKS: '1' })] : []),
      ]),
      // In an ordinary run, the quick tests that replay the recordings stand for these two.
      ...(process.env.AGENTS_CAPTURE ? ['recordings', 'copying'].map((name) => project(name, `${name}.test.ts`)) : []),
      project('together', 'together.test.ts'),
      project('inbox', 'inbox.test.ts'),
      project('tasks', 'tasks.test.ts'),
      project('demo', 'demo.test.ts'),
      project('claude-features', 'claude-features.test.ts'),
      project('codex-features', 'codex-features.test.ts'),
    ],
  },
});
