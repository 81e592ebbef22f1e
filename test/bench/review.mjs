import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const FILES = 5000;
const FUNCTIONS = 4;
/** Two files fill the screen, so this many on is a screen that is all new. */
const FILES_A_STEP = 3;

/** A character that only this file's code has, to tell when it has been drawn. */
const markOf = (index) => String.fromCharCode(0x4e00 + index);

function code(index, limit) {
  const one = (number) => `export async function load${number}(name: string): Promise<Item[]> {
  const items = await fetchAll('${markOf(index)}', { limit: ${limit}, name });
  return items.filter((item) => item.size < ${limit} * ${number}); // Too large otherwise.
}
`;
  return Array.from({ length: FUNCTIONS }, (_, number) => one(number)).join('');
}

function changedRepository({ home, env }) {
  const root = `${home}/repo`;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd: root, env });
  const writeAll = (limit) => {
    for (let index = 0; index < FILES; index++)
      writeFileSync(`${root}/${String(index).padStart(4, '0')}.ts`, code(index, limit));
  };
  mkdirSync(root);
  writeAll(10);
  git('init', '-qb', 'main');
  git('add', '.');
  git('commit', '-qm', 'First');
  writeAll(200);
  return root;
}

/** While it opens beside a terminal, each echo there waits for whatever holds up the server or the client. */
async function opening(mux, surface_id) {
  const { host } = mux;
  const start = performance.now();
  const echoes = [];
  let output = '';
  let openedAt;
  const watching = host.pty.onData((text) => {
    output = output.slice(-20) + text;
    if (output.includes(markOf(0))) openedAt ??= performance.now();
  });
  const opened = mux.call('review.open', { surface_id });
  // For a second more, in which the colours arrive.
  while (performance.now() < (openedAt ?? start + 60_000) + 1000) {
    const letter = String.fromCharCode(0x100 + (echoes.length % 300));
    echoes.push(await host.timeUntil(letter, letter));
    await sleep(10);
  }
  watching.dispose();
  await opened;
  return { 'Open a review of 5,000 files, ms': openedAt - start, 'Slowest echo meanwhile, ms': Math.max(...echoes) };
}

export async function reviewRows(mux) {
  const { host } = mux;
  const { surface_id, workspace_id } = await mux.call('workspace.create', {
    cwd: changedRepository(mux),
    argv: ['cat'],
  });
  await mux.call('workspace.select', { workspace_id });
  await sleep(2000);
  const opened = await opening(mux, surface_id);
  await mux.call('review.open', { surface_id, focus: true });
  await sleep(1000);
  host.type(']');
  const frames = [];
  for (let index = FILES_A_STEP; index < FILES - FILES_A_STEP; index += FILES_A_STEP) {
    frames.push(await host.timeUntil(']'.repeat(FILES_A_STEP), markOf(index)));
    // As a held key repeats. The redraw in colour falls between two keys, or holds up the next.
    await sleep(index % 30);
  }
  frames.push(await host.timeUntil('g', markOf(0)), await host.timeUntil('G', markOf(FILES - 1)));
  frames.sort((a, b) => a - b);
  return {
    ...opened,
    'Scroll it by a screen, median ms': frames[frames.length >> 1],
    'Scroll it by a screen, slowest ms': frames.at(-1),
  };
}
