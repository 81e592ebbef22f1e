import { spawn } from 'node:child_process';
import { expect, test } from 'vitest';
import { readProcFile } from '../../../src/base/runtime/proc-files.ts';
import { isAlive } from '../../../src/server/host/processes.ts';
import { needs } from '../../support/sandbox.ts';

const LEAVES_A_THREAD = `import ctypes, os, threading
threading.Thread(target=lambda: (os.read(0, 1), os._exit(0))).start()
ctypes.CDLL(None).pthread_exit(None)`;

test('a process lives until its last thread has ended, and not until it is collected', async (t) => {
  needs(t, 'python3');
  if (process.platform !== 'linux') t.skip();
  // `sleep` never collects the child that it inherits.
  const script = 'exec 3<&0; python3 -c "$0" <&3 & echo $!; exec sleep 60';
  const parent = spawn('sh', ['-c', script, LEAVES_A_THREAD]);
  t.onTestFinished(() => void parent.kill());
  const pid = Number(await new Promise((resolve) => parent.stdout.once('data', resolve)));
  await expect.poll(() => readProcFile(pid, 'stat')).toContain(') Z ');
  expect(isAlive(pid)).toBe(true);
  parent.stdin.end();
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(readProcFile(pid, 'stat')).toContain(') Z ');
});
