import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { needs, sandbox } from '../../support/sandbox.ts';
import { registrationsOf } from './support.ts';

const QUIET = { code: 0, stdout: '{}\n', stderr: '' };
const STOP = '{"session_id":"s1","hook_event_name":"Stop"}';
const inPane = (t) => sandbox(t, { env: { PROGRAMA_SURFACE_ID: 'surface:1' } });

/** In the server's place. It keeps each request's params. */
async function listen(box, answer = (id) => JSON.stringify({ id, ok: true, result: {} })) {
  const heard = [];
  const server = createServer((socket) =>
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        const { id, params } = JSON.parse(line);
        heard.push(params);
        if (answer) socket.write(`${answer(id)}\n`);
      }),
  );
  await once(server.listen(box.socketPath), 'listening');
  box.onCleanup(() => server.close());
  return heard;
}

test('with no server it answers quietly, and starts none', async (t) => {
  const box = inPane(t);
  expect(await box.exec('programa', ['hook', 'claude'], { input: STOP })).toEqual(QUIET);
  const cursor = await box.exec('programa', ['hook', 'cursor'], { input: '{"hook_event_name":"beforeSubmitPrompt"}' });
  expect(cursor).toEqual({ ...QUIET, stdout: '{"continue":true}\n' });
  expect(existsSync(box.socketPath)).toBe(false);
});

test('junk, unknown names and a call from outside a pane report nothing', async (t) => {
  const box = inPane(t);
  const heard = await listen(box);
  const calls = [
    ...['', '\0\xff{{', 'null', '[1]', '{"hook_event_name":7}'].map((input) => [['claude'], { input }]),
    ...[['claude', 'NewEvent'], ['claude', 'constructor'], ['nobody']].map((args) => [args, { input: STOP }]),
    [['claude'], { input: STOP, env: { PROGRAMA_SURFACE_ID: undefined } }],
  ];
  for (const [args, options] of calls) expect(await box.exec('programa', ['hook', ...args], options)).toEqual(QUIET);
  expect(heard).toEqual([]);
});

test.for([
  ['never answers', null],
  ['answers junk', () => 'junk'],
  ['refuses', (id) => JSON.stringify({ id, ok: false, error: { code: 'not_found', message: 'no' } })],
])('it ends by itself when the server %s', async ([, answer], t) => {
  const box = inPane(t);
  const heard = await listen(box, answer);
  expect(await box.exec('programa', ['hook', 'claude-code'], { input: STOP })).toEqual(QUIET);
  await expect.poll(() => heard).toMatchObject([{ provider: 'claude', event: 'done', session_id: 's1' }]);
});

test('a stdin that is never closed, or cut short, or huge, still gives its event', async (t) => {
  const box = inPane(t);
  const heard = await listen(box);
  const head = '{"session_id":"s1","agent_id":"a","hook_event_name":"PostToolUse","tool_response":"';
  for (const input of [`${head}"}`, `\uFEFF${head}"}`, head, head + 'x'.repeat(20_000_000)]) {
    const child = spawn('programa', ['hook', 'claude'], { env: box.env });
    child.stdin.on('error', () => {}).write(input);
    expect(await once(child, 'exit')).toEqual([0, null]);
    child.stdin.destroy();
    await expect.poll(() => heard.splice(0)).toMatchObject([{ event: 'working', session_id: 's1', helper_id: 'a' }]);
  }
});

test('it takes a file as stdin, --socket, and a prompt longer than a request may be', async (t) => {
  const box = inPane(t);
  const heard = await listen(box);
  box.write('payload', JSON.stringify({ prompt: 'p'.repeat(3_000_000) }));
  const line = 'programa --socket socket hook gemini BeforeAgent <payload';
  expect(await box.exec('sh', ['-c', line], { env: { PROGRAMA_SOCKET_PATH: `${box.home}/none` } })).toEqual(QUIET);
  expect(heard.map(({ event, text }) => [event, text.length])).toEqual([['turn_start', 65_536]]);
});

test.for(['dash', 'bash', 'zsh', 'fish'])(
  'without programa, an installed command is harmless in %s',
  async (shell, t) => {
    needs(t, shell);
    const box = sandbox(t);
    const [{ command }] = registrationsOf('cursor');
    // Were the payload left unread, its writer would fail.
    const script = `{ head -c 300000 /dev/zero || echo closed >&2; } | ${shell} ${shell === 'fish' ? '-N' : ''} -c "$0"`;
    for (const PROGRAMA_BUNDLED_CLI_PATH of [undefined, `${box.home}/removed`]) {
      const result = await box.exec('sh', ['-c', script, command], { env: { PROGRAMA_BUNDLED_CLI_PATH } });
      expect(result).toEqual({ ...QUIET, stdout: '{"continue":true}\n' });
    }
  },
);
