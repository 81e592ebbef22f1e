import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { HookAgent } from '../../agents/index.ts';
import {
  decodeFile,
  MAX_AGENT_SETTINGS_BYTES,
  readTextFile,
  replaceFile,
  resolveLinks,
  type TextFile,
} from '../../base/files/text-file.ts';
import type { Direction } from '../../cli/commands/integrations.ts';
import { messageOf } from '../../protocol/errors.ts';
import { dropReceipt, emptyReceipt, type Receipt, readReceipt, saveReceipt } from './receipts.ts';
import { type Target, targetsOf } from './targets.ts';

/** One file's text before and after. Undefined means that there is no file. */
export interface Change {
  path: string;
  before: TextFile | undefined;
  after: string | undefined;
  /** Ours is in the file already, if perhaps only in part. */
  wasPresent: boolean;
  receipt: Receipt;
}

function naming<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
}

function outermostMissing(folder: string): string | undefined {
  return existsSync(folder) ? undefined : (outermostMissing(dirname(folder)) ?? folder);
}

function plan({ path, editor, isOwnFile }: Target, direction: Direction): Change {
  const before = readTextFile(path, MAX_AGENT_SETTINGS_BYTES);
  const text = before?.text ?? '';
  const wasPresent = editor.isPresent(text);
  const receipt = wasPresent ? readReceipt(path) : emptyReceipt();
  if (!before) {
    receipt.madeFile = true;
    receipt.madeFolder = outermostMissing(dirname(resolveLinks(path).target));
  }
  const after = editor[direction](text, receipt);
  const isGone = after === '' && (receipt.madeFile || (isOwnFile && wasPresent));
  return { path, before, after: isGone ? undefined : after, wasPresent, receipt };
}

/** One for each of the agent's files. Nothing is written. */
export function planChanges(agent: HookAgent, direction: Direction): Change[] {
  return targetsOf(agent).map((target) => naming(target.path, () => plan(target, direction)));
}

export const isNeeded = ({ before, after }: Change): boolean => before?.text !== after;

function removeEmptyFolders(folder: string, outermost: string): void {
  try {
    for (let next = folder; `${next}/`.startsWith(`${outermost}/`); next = dirname(next)) rmdirSync(next);
  } catch {
    // Something else lives there now.
  }
}

function apply({ path, before, after, receipt }: Change, direction: Direction): void {
  if (after === undefined) {
    const { target } = resolveLinks(path);
    rmSync(target);
    if (receipt.madeFolder) removeEmptyFolders(dirname(target), receipt.madeFolder);
  } else {
    if (direction === 'install') saveReceipt(path, receipt);
    replaceFile(path, (before ?? decodeFile(Buffer.alloc(0))).encode(after));
  }
  if (direction === 'uninstall') dropReceipt(path);
}

export function applyChanges(changes: Change[], direction: Direction): void {
  // An agent may have saved its settings while the question was on the screen.
  for (const { path, before } of changes) {
    if (naming(path, () => readTextFile(path, MAX_AGENT_SETTINGS_BYTES))?.text !== before?.text) {
      throw new Error(`${path} changed meanwhile, so nothing was written; run the command again`);
    }
  }
  // Backwards to undo, so that inner folders are gone before the outer ones are tried.
  for (const change of direction === 'install' ? changes : changes.toReversed()) {
    naming(change.path, () => apply(change, direction));
  }
}
