import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Sandbox } from '../../../support/sandbox.ts';

/** A real repository below a sandbox's HOME, with `file.txt` committed on `main`. */
export function repository(box: Sandbox, name: string) {
  const path = join(box.home, name);
  const env = { HOME: box.home, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: path,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const write = (file: string, content: string | Uint8Array, mode?: number) =>
    box.write(join(name, file), content, mode);
  write('file.txt', 'one\n');
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'First');
  return { path, git, write };
}
