import { stripVTControlCharacters } from 'node:util';

/** A program's output as a terminal would have left it: no colours or controls, and of a redrawn line only its last form. */
export const plainOutput = (output: string): string =>
  stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');
