import { createReadStream, readdirSync, statSync } from 'node:fs';
import { parseJson } from '../../../base/files/json-value.ts';

/** Reading a pipe or a device would never end. */
export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The names in a folder, or none if it cannot be read. */
export function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}

/** The JSON of each line that holds `mark`. A line that is still being written is not JSON yet, and is passed over. */
export async function* recordsIn(path: string, mark: string): AsyncGenerator<unknown> {
  const parsed = (line: string): unknown[] => (line.includes(mark) ? [parseJson(line.trim())] : []);
  let unfinished = '';
  // Not readline, which also ends a line at U+2028 in some releases of Node.
  for await (const chunk of createReadStream(path, 'utf8')) {
    const lines = (chunk as string).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield* lines.flatMap(parsed);
  }
  yield* parsed(unfinished);
}
