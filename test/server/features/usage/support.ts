import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, type Sandbox, which } from '../../../support/sandbox.ts';

const TOOLS = ['node', 'sh', 'bash', 'dash', 'zsh', 'fish', 'env', 'cat', 'sleep', 'nohup', 'setsid', 'ps', 'lsof'];

/** Leaves on PATH only `~/bin`, with programa and a few tools in it, so that no real agent can be reached. */
export function withoutRealAgents(box: Sandbox): Sandbox {
  const folder = join(box.home, 'bin');
  mkdirSync(folder, { recursive: true });
  for (const name of TOOLS) if (which(name)) symlinkSync(which(name), join(folder, name));
  symlinkSync(join(ROOT, 'bin/programa'), join(folder, 'programa'));
  box.env.PATH = folder;
  return box;
}

export const EMAIL = 'someone@example.test';

export const standInClaude = (box: Sandbox, script = `echo '{"loggedIn":true,"email":"${EMAIL}"}'`) =>
  box.write('bin/claude', `#!/bin/sh\n[ "$*" = 'auth status' ] || exit 64\n${script}\n`, 0o755);

/** A launcher with the server as its child, deaf to SIGTERM. It leaves a method without an answer unanswered. */
export function standInCodex(box: Sandbox, answers: Record<string, object>) {
  const server = box.write(
    'codex.cjs',
    `const fs = require('fs');
    const answers = ${JSON.stringify({ initialize: { result: {} }, ...answers })};
    fs.writeFileSync('${box.home}/codex.pid', String(process.pid));
    fs.writeFileSync('${box.home}/codex.log', '');
    process.on('SIGTERM', () => {});
    setInterval(() => {}, 1000);
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      fs.appendFileSync('${box.home}/codex.log', line + '\\n');
      const { id, method } = JSON.parse(line);
      console.log('not JSON\\n' + JSON.stringify({ method: 'account/updated', params: {} }));
      console.log(JSON.stringify({ id, method: 'a/request' }));
      if (answers[method]) console.log(JSON.stringify({ id, ...answers[method] }));
    });`,
  );
  box.write('bin/codex', `#!/bin/sh\n[ "$*" = app-server ] || exit 64\nnode ${server}\n`, 0o755);
}

export const signedIn = (limits: object) => ({
  'account/read': { result: { account: { type: 'chatgpt', email: EMAIL, planType: 'pro' } } },
  'account/rateLimits/read': { result: limits },
});

export const readIn = (box: Sandbox, name: string) =>
  existsSync(join(box.home, name)) ? readFileSync(join(box.home, name), 'utf8') : undefined;
