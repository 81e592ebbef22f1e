import { mkdirSync, writeFileSync } from 'node:fs';

const FILES = 50_000;
const ROUNDS = 5;

const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Committed and packed, as after a clone, with an ignored `.env` that tasks are to get. */
export async function largeRepository(mux) {
  const repo = `${mux.home}/repo`;
  const git = (args, input) => mux.run(['git', '-C', repo, ...args], input);
  const file = (path, text) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const sources = Array.from({ length: FILES }, (_, at) =>
    file(`src/${at % 50}/${at % 1000}/${at}.ts`, `export const value = ${at};\n`.repeat(40)),
  );
  mkdirSync(repo);
  await git(['init', '-q', '-b', 'main']);
  const head = 'commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 0\n';
  await git(
    ['fast-import', '--quiet'],
    [head, file('.gitignore', '.env'), file('.worktreeinclude', '.env'), ...sources].join(''),
  );
  await git(['reset', '-q', '--hard']);
  writeFileSync(`${repo}/.env`, 'KEY=1\n');
  return { repo, git };
}

export async function startRows(mux) {
  const { repo, git } = await largeRepository(mux);
  const settings = { 'agents.commands': { bench: ['echo', 'agent', 'runs'] } };
  writeFileSync(`${mux.home}/.config/programa/settings.json`, JSON.stringify(settings));
  await mux.call('app.reload_config', {});
  const [plain, tasks] = [[], []];
  const addWorktree = (round) => git(['worktree', 'add', '-q', `../plain-${round}`]);
  async function startTask() {
    const { stdout } = await mux.run([mux.file, 'task', 'new', '--json', '--agent=bench', '--repo', repo, 'Go']);
    await mux.call('surface.wait', { surface_id: JSON.parse(stdout).task.surface_id, pattern: '(?<!echo )agent runs' });
  }
  for (let round = 0; round < ROUNDS; round++) {
    // Neither pays for the other's writes.
    await mux.run(['sync', '-f', repo]);
    plain.push(await timed(() => addWorktree(round)));
    await mux.run(['sync', '-f', repo]);
    tasks.push(await timed(startTask));
  }
  return {
    '`git worktree add` of 50,000 files, ms': median(plain),
    '`task new` there, until the agent runs, ms': median(tasks),
    'The ratio of the two': median(tasks) / median(plain),
  };
}
