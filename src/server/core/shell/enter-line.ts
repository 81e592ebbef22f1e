import { encodePaste } from '../../../vt/input/paste.ts';
import type { Terminal } from '../terminals/terminal.ts';
import { hasLineEditor } from './shell-process.ts';

/** A shell with no line editor would read the marks of a paste as text, even if some program has left them on. */
export const takesPaste = ({ vt }: Terminal, shellName: string): boolean =>
  vt.modes.bracketedPaste && hasLineEditor(shellName);

/** Types a line and Enter. Pasted, it is text even in vi's command mode, and meets no abbreviation or key binding. */
export function enterLine(terminal: Terminal, line: string, isPasted: boolean, typedFirst = ''): void {
  terminal.write(Buffer.from(`${typedFirst}${encodePaste(line, isPasted)}\r`));
}
