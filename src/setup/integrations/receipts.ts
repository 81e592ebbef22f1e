import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../base/files/text-file.ts';
import { dataFolder } from '../../protocol/paths.ts';

/**
 * What an install found, where the file no longer shows it. It holds none of the user's settings, which may be secret.
 * Without it, uninstalling still takes out every entry, but may leave `{}` where there was no file.
 */
export interface Receipt {
  version: 1;
  /** The white space inside each object or list that was empty. */
  blanks: Record<string, string>;
  /** The text that gave an empty file its outer object. */
  addedRoot?: string;
  /** The file had no `version`, and did or did not have hooks. */
  addedVersion?: 'beside-hooks' | 'alone';
  madeFile?: boolean;
  /** The outermost folder that had to be made. */
  madeFolder?: string;
}

/** Changes the text of one file. A missing file's text is empty. Each method throws if it cannot make sense of it. */
export interface Editor {
  isPresent(text: string): boolean;
  /** Notes in the receipt what `uninstall` will need. */
  install(text: string, receipt: Receipt): string;
  uninstall(text: string, receipt: Receipt): string;
}

export const emptyReceipt = (): Receipt => ({ version: 1, blanks: {} });

function receiptPath(file: string): string {
  return join(dataFolder(), 'integrations', `${createHash('sha256').update(file).digest('hex').slice(0, 16)}.json`);
}

export function readReceipt(file: string): Receipt {
  try {
    const stored = JSON.parse(readFileSync(receiptPath(file), 'utf8'));
    return stored.version === 1 && stored.blanks ? stored : emptyReceipt();
  } catch {
    return emptyReceipt();
  }
}

export function saveReceipt(file: string, receipt: Receipt): void {
  replaceFile(receiptPath(file), Buffer.from(`${JSON.stringify(receipt)}\n`));
}

export function dropReceipt(file: string): void {
  rmSync(receiptPath(file), { force: true });
}
