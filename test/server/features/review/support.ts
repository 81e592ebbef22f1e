import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentInRepository } from '../checkpoints/support.ts';

export const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

/** A stand-in for an agent: it asks for bracketed pastes, and keeps what it is sent. */
const LISTENER = String.raw`stty raw -echo; printf '\033[?2004hlistening> '; exec cat > ~/heard`;

/** An agent that has finished a turn, in which it wrote `code.txt`. */
export async function afterATurn(t) {
  const scene = await agentInRepository(t, ['sh', '-c', LISTENER]);
  const { box, repo, hook, surface_id } = scene;
  await box.waitForText({ surface_id }, 'listening');
  await hook('turn_start');
  repo.write('code.txt', numbered(9));
  await hook('done');
  const path = join(box.home, 'heard');
  return { ...scene, heard: () => (existsSync(path) ? readFileSync(path, 'utf8') : '') };
}

export const submitted = (...lines: string[]) => new RegExp(`^\x1b\\[200~${lines.join('[\r\n]')}\x1b\\[201~\r$`);
