import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { needs, sandbox } from '../../../support/sandbox.ts';
import { repository } from '../../host/git/support.ts';

export const rawPath = (root: string, path: string) => Buffer.from(`${root}/${path}`, 'latin1');

/** Each file and link below a folder, but for its own `.git`, with its mode and bytes. Names are latin1. */
export function filesIn(root: string, folder = ''): Record<string, string> {
  const files = {};
  for (const name of readdirSync(rawPath(root, folder), 'latin1')) {
    const path = folder + name;
    if (path === '.git') continue;
    const full = rawPath(root, path);
    const stats = lstatSync(full);
    if (stats.isDirectory()) Object.assign(files, filesIn(root, `${path}/`));
    else if (stats.isSymbolicLink()) files[path] = `-> ${readlinkSync(full, 'latin1')}`;
    else files[path] = `${(stats.mode & 0o777).toString(8)} ${readFileSync(full, 'latin1')}`;
  }
  return files;
}

const report = (box, surface_id, event, more = {}) =>
  box.call('hook.report', { surface_id, provider: 'claude', event, ...more });

export const startTurn = (box, surface_id) => report(box, surface_id, 'turn_start');

/** A terminal in a repository, with a stand-in for its agent's hooks. */
export async function agentInRepository(t, argv = ['cat']) {
  needs(t, 'git');
  const box = sandbox(t);
  const repo = repository(box, 'repo');
  await box.start();
  const { surface_id, workspace_id } = await box.call('workspace.create', { cwd: repo.path, argv });
  const hook = (event, more = {}) => report(box, surface_id, event, more);
  return { box, repo, surface_id, workspace_id, hook };
}
