import { existsSync, realpathSync } from 'node:fs';
import { engines } from '../../../package.json';
import { findExecutable } from '../../base/files/executables.ts';
import { parseJson, textAt } from '../../base/files/json-value.ts';
import { packagePath } from '../../base/paths.ts';
import { messageOf } from '../../protocol/errors.ts';
import { RELEASE } from '../../protocol/release.ts';
import { type Check, failure, ok, outputOf, warning } from './check.ts';

const NEEDED_FILES = [
  'dist/server.cjs',
  'dist/server-main.cjs',
  'dist/tui-main.cjs',
  'dist/tui-app.js',
  'dist/mcp.js',
  'dist/hook.cjs',
  'dist/wrappers',
  'shell/run.sh',
  'skills',
];

/** pnpm, Volta, asdf and mise put a program of their own on PATH, so only running it shows where it leads. */
async function leadsHere(program: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (realpathSync(program) === realpathSync(packagePath('bin', 'programa'))) return true;
  const answer = await outputOf(program, ['--json', '--version'], env).catch(() => '');
  return textAt(parseJson(answer), 'path') === packagePath();
}

const install: Check = {
  id: 'install',
  async run({ env }) {
    const missing = NEEDED_FILES.filter((file) => !existsSync(packagePath(file)));
    if (missing.length) {
      return failure(
        `${packagePath()} lacks ${missing.join(', ')}`,
        'Install programa again. In a checkout: npm run build',
      );
    }
    const onPath = findExecutable('programa', env.PATH ?? '', '/');
    const fix = `Put ${packagePath('bin')} first on PATH: scripts, agents and completion call programa by name`;
    if (!onPath) return warning('programa is not on PATH', fix);
    return (await leadsHere(onPath, env))
      ? ok(`programa ${RELEASE} in ${packagePath()}`)
      : warning(`PATH leads to another programa: ${onPath}`, fix);
  },
};

const node: Check = {
  id: 'node',
  run() {
    const least = engines.node.replace('>=', '');
    const found = `Node ${process.versions.node} at ${process.execPath}`;
    const isRecent = process.versions.node.localeCompare(least, 'en', { numeric: true }) >= 0;
    return isRecent ? ok(found) : failure(found, `Install Node ${least} or later`);
  },
};

/** Loading the module is not enough: on macOS it runs a helper, and a container may have no /dev/pts. */
const pty: Check = {
  id: 'pty',
  async run() {
    try {
      const { Pty } = await import('../../server/core/terminals/pty.ts');
      const program = { file: '/bin/sh', args: ['-c', 'test -t 0'], env: {}, cwd: '/', cols: 80, rows: 24 };
      const code = await new Promise((onExit) => new Pty({ ...program, onData: () => {}, onExit }));
      if (code !== 0) throw new Error(`a test program ended with status ${code}`);
      return ok("node-pty's native module opens terminals");
    } catch (error) {
      const cause = messageOf(error).split('\n')[0];
      return failure(
        `cannot open a terminal: ${cause}`,
        `Run npm install, then npm rebuild node-pty, in ${packagePath()}`,
      );
    }
  },
};

const git: Check = {
  id: 'git',
  run: ({ env }) =>
    outputOf('git', ['--version'], env).then(ok, () =>
      warning('git does not run', "Install git: without it, the sidebar cannot show a work tree's changes"),
    ),
};

export const installChecks = [install, node, pty, git];
