// With --capture: records one turn of each agent, for the benchmarks and for the quick tests of fidelity and copying.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { agentOf } from '../../src/agents/index.ts';
import { outputOf, RECORDINGS, record, saveRecording } from '../support/recording.ts';
import { ROOT } from '../support/sandbox.ts';
import { Desk } from './support/desk.ts';
import { driverOf } from './support/drivers.ts';
import { LAST_WORDS, REPLY } from './support/reply.ts';

/** As long as the sandbox's, so that nothing moves on the screen. */
const HOME = '/home/someone/experiments';
/** What each shows once it takes a prompt. */
const READY = {
  claude: '❯',
  codex: /mock.*~\/repo/,
  gemini: 'Type your message',
  opencode: 'Ask anything',
  copilot: '/ commands',
};
/** An agent goes on drawing for a while after each step, and that belongs in the recording. */
const SETTLE_MS = 1500;

test.for(Object.entries(READY))('%s', async ([id, ready], t) => {
  const driver = driverOf(id);
  const desk = new Desk();
  t.onTestFinished(() => desk.dispose());
  const { box, model, repo } = await desk.setUp([driver]);
  const words = [repo, join(box.home, 'bin', agentOf(id).command), ...driver.flags.split(' ')];
  const host = box.spawnInPty('env', ['-C', ...words], { cols: 100, rows: 30 });
  const recording = record(host);
  const shows = async (text: string | RegExp) => {
    await expect.poll(() => host.screen).toMatch(text);
    await sleep(SETTLE_MS);
  };

  await shows(ready);
  const prompt = model.script('Find out why uploads are lost.', { text: REPLY, streams: true });
  host.type(prompt);
  await shows(prompt);
  host.press('Enter');
  await shows(LAST_WORDS);

  // A path may be split between two reads.
  const output = outputOf(recording).replaceAll(box.home, HOME);
  let at = 0;
  for (const read of recording.reads) {
    read[1] = output.slice(at, at + read[1].length);
    at += read[1].length;
  }
  expect(output.match(/.{0,40}(\/tmp\b|programa-test|\.installed).{0,80}/g)).toBeNull();
  expect(output).not.toContain(ROOT);
  saveRecording(new URL(`${id}.cast.gz`, RECORDINGS), recording);
});
