import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Git } from '../../host/git/run.ts';
import { CHECKOUT } from '../worktrees/checkout.ts';
import { outputOf } from '../worktrees/repo.ts';

async function declaredIn(git: Git): Promise<{ name: string; folder: string }[]> {
  const { stdout } = await git.run('config', ['--file', '.gitmodules', '--list', '-z']);
  const entries = stdout.matchAll(/(?<=^|\0)submodule\.([^\n\0]+)\.path\n([^\0]*)/g);
  return Array.from(entries, ([, name = '', folder = '']) => ({ name, folder }));
}

/** Checks out the submodules that `main` has checked out. They are cloned from there, so they need no network. */
export async function checkOutSubmodules(main: string, path: string): Promise<void> {
  if (!existsSync(join(path, '.gitmodules'))) return;
  const git = await Git.open(path);
  for (const { name, folder } of await declaredIn(git)) {
    const [source, target] = [join(main, folder), join(path, folder)];
    const options = { ...CHECKOUT, env: { PROGRAMA_SOURCE: source } };
    const run = async (...args: string[]): Promise<string> =>
      outputOf('submodule', await git.runAsUser(['--literal-pathspecs', ...args], options));
    if (!existsSync(join(source, '.git')) || !existsSync(target) || existsSync(join(target, '.git'))) continue;
    const update = ['submodule', '--quiet', 'update', '--checkout', '--', folder];
    await run('submodule', '--quiet', 'init', '--', folder);
    // With `-c`, an equals sign in the name would end the key, and make it another setting.
    const fromMain = ['-c', 'protocol.file.allow=always', `--config-env=submodule.${name}.url=PROGRAMA_SOURCE`];
    const hasCommit = await run(...fromMain, ...update).then(
      () => true,
      () => false,
    );
    const url = (await Git.open(source)).setting('remote.origin.url');
    if (url && existsSync(join(target, '.git'))) await run('-C', target, 'config', '--', 'remote.origin.url', url);
    if (!hasCommit) await run(...update);
    await checkOutSubmodules(source, target);
  }
}
