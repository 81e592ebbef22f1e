import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { Relay } from './relay.ts';
import { needs, type Sandbox, sandbox, which } from './sandbox.ts';

const LOOPBACK = '127.0.0.1';

interface MachinesOptions {
  /** Of the user's key. */
  passphrase?: string;
  /** The PATH that sshd gives commands. Default: one that has programa. */
  path?: string;
  /** More lines for the user's ssh configuration. They win over the usual ones. */
  config?: (here: Sandbox) => string[];
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function makeKey(box: Sandbox, name: string, passphrase = ''): Promise<string> {
  const path = join(box.home, name);
  expect(await box.exec('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-f', path])).toMatchObject({
    code: 0,
  });
  return path;
}

async function startSshd(there: Sandbox, userKey: string, path: string): Promise<number> {
  // Run as root, it insists on this empty folder, which its service would have made.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
  const port = await freePort();
  const env = Object.entries({ ...there.env, PATH: path }).map(([name, value]) => `"${name}=${value}"`);
  const config = there.write(
    'sshd_config',
    [
      `ListenAddress ${LOOPBACK}:${port}`,
      `HostKey ${await makeKey(there, 'host-key')}`,
      `AuthorizedKeysFile ${userKey}.pub`,
      'PidFile none',
      'StrictModes no',
      'UsePAM no',
      'PasswordAuthentication no',
      'KbdInteractiveAuthentication no',
      'PermitUserRC no',
      'AcceptEnv *',
      `SetEnv ${env.join(' ')}`,
    ].join('\n'),
  );
  const sshd = spawn(which('sshd') as string, ['-D', '-e', '-f', config], { stdio: ['ignore', 'ignore', 'pipe'] });
  there.onCleanup(() => sshd.kill());
  let log = '';
  sshd.stderr.on('data', (text) => {
    log += text;
  });
  await expect.poll(() => log).toContain('Server listening');
  return port;
}

/** Two sandboxes, with a real sshd between them and a network that can be broken. From `here`, `there` is `devbox`. */
export async function twoMachines(t: TestContext, options: MachinesOptions = {}) {
  needs(t, 'ssh', 'ssh-keygen', 'sshd');
  const there = sandbox(t);
  const here = sandbox(t);
  const key = await makeKey(here, 'key', options.passphrase);
  const port = await startSshd(there, key, options.path ?? (there.env.PATH as string));
  const network = await Relay.start(there, { host: LOOPBACK, port: 0 }, { host: LOOPBACK, port });
  const knownHosts = here.write('known_hosts', `devbox ${readFileSync(join(there.home, 'host-key.pub'))}`);
  const config = here.write(
    'ssh_config',
    [
      ...(options.config?.(here) ?? []),
      `HostName ${LOOPBACK}`,
      `Port ${network.port}`,
      `User ${userInfo().username}`,
      'HostKeyAlias devbox',
      `IdentityFile ${key}`,
      'IdentitiesOnly yes',
      `UserKnownHostsFile ${knownHosts}`,
      'GlobalKnownHostsFile /dev/null',
    ].join('\n'),
  );
  // ssh finds its configuration by the account, whatever HOME says.
  here.write('bin/ssh', `#!/bin/sh\nexec ${which('ssh')} -F ${config} "$@"\n`, 0o755);
  here.env.PATH = `${join(here.home, 'bin')}:${here.env.PATH}`;
  return { here, there, network };
}
