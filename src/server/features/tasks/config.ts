import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, getNodeValue } from 'jsonc-parser';
import * as z from 'zod';
import { parseObject } from '../../../base/files/jsonc.ts';
import { lineAt, readTextFile, replaceFile } from '../../../base/files/text-file.ts';
import { quote } from '../../../base/quote.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { execText } from '../../../protocol/methods/params.ts';
import { dataFolder } from '../../../protocol/paths.ts';
import { COMMAND_NAMES, type RepoCommands, type Untrusted } from '../../../protocol/tasks.ts';
import { plainWords } from '../../../protocol/wording/plain-words.ts';
import type { Repo } from '../worktrees/repo.ts';

/* A repository's `programa.json`, and whether the person trusts it. It is never read from a task, whose agent could edit it. */

export type RepoConfig = RepoCommands & { layout?: string };

const KEYS: string[] = [...COMMAND_NAMES, 'layout'];
const trustFormat = z.object({ schemaVersion: z.literal(1), commands: z.unknown() });

function parse(text: string): RepoConfig {
  const root = parseObject(text);
  const tasks = root && findNodeAtLocation(root, ['tasks']);
  if (!tasks) return {};
  if (tasks.type !== 'object') throw new Error(`line ${lineAt(text, tasks.offset)}: tasks: expected an object`);
  const entries = (tasks.children ?? []).flatMap((property) => {
    const [key, given] = (property.children ?? []).map(getNodeValue);
    const fault = (why: string | undefined): Error =>
      new Error(`line ${lineAt(text, property.offset)}: tasks.${key}: ${why}`);
    // A misspelt `check` must not let work land unchecked.
    if (!KEYS.includes(key)) throw fault(`unknown; expected one of ${KEYS.join(', ')}`);
    const { data, error } = execText.nullable().safeParse(given, { error: plainWords });
    if (error) throw fault(error.issues[0]?.message);
    return data?.trim() ? [[key, data]] : [];
  });
  return Object.fromEntries(entries);
}

function readConfig({ main }: Repo): RepoConfig {
  const path = join(main.path, 'programa.json');
  try {
    return parse(readTextFile(path)?.text ?? '');
  } catch (error) {
    throw new ProgramaError('invalid_state', `${path}: ${messageOf(error)}`, { path });
  }
}

const trustFile = ({ main }: Repo): string =>
  join(dataFolder(), 'trusted', `${createHash('sha256').update(main.path).digest('hex')}.json`);

function isTrusted(repo: Repo, commands: RepoCommands): boolean {
  if (Object.keys(commands).length === 0) return true;
  try {
    const stored = trustFormat.parse(JSON.parse(readTextFile(trustFile(repo), Number.POSITIVE_INFINITY)?.text ?? ''));
    return isDeepStrictEqual(stored.commands, commands);
  } catch {
    return false;
  }
}

function untrusted({ main }: Repo, commands: RepoCommands, why: string): ProgramaError {
  const advice = `To see and trust them, run: programa trust --repo ${quote(main.path)}`;
  const data: Untrusted = { repo: main.path, commands };
  return new ProgramaError('untrusted', `the commands in ${main.path}/programa.json ${why}. ${advice}`, data);
}

/** Fails with `untrusted` until the person has trusted exactly these commands. Run one as `sh -c COMMAND`. */
export function trustedConfig(repo: Repo): RepoConfig {
  const { layout, ...commands } = readConfig(repo);
  if (!isTrusted(repo, commands)) throw untrusted(repo, commands, 'have not been trusted');
  return { ...commands, layout };
}

/** The person is asked for trust only if there is such a command to run. */
export const trustedCommand = (repo: Repo, name: keyof RepoCommands): string | undefined =>
  readConfig(repo)[name] && trustedConfig(repo)[name];

/** `seen` is what the person was shown. Returns what is now trusted. */
export function trust(repo: Repo, seen: RepoCommands | undefined): RepoCommands {
  const { layout, ...commands } = readConfig(repo);
  if (seen && !isDeepStrictEqual(seen, commands)) throw untrusted(repo, commands, 'have changed since they were shown');
  const text = JSON.stringify({ schemaVersion: 1, repo: repo.main.path, commands });
  replaceFile(trustFile(repo), Buffer.from(`${text}\n`), 0o600);
  return commands;
}
