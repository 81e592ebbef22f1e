import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../base/paths.ts';
import { quote } from '../../../base/quote.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { defaultSocketFolder, makeSocketFolder } from '../../../protocol/paths.ts';
import { safeText } from '../../../vt/safe-text.ts';

const MAX_SHOWN_LINES = 40;
const MAX_SHOWN_LENGTH = 8192;

/** The command as the pane shows it. */
function shownForm(command: string): string {
  const whole = command.trimEnd();
  const start = whole.slice(0, MAX_SHOWN_LENGTH).split('\n', MAX_SHOWN_LINES).join('\n');
  return start.replace(/[^\t\n]+/g, safeText) + (start === whole ? '' : ' ...');
}

/**
 * A command reaches the shell in a file that only the user can read, and just a short line that loads it is typed. Typed
 * out, it would meet completion, history expansion, key bindings and the terminal's limit on a line's length.
 */
export class RunFile {
  /** Marks that carry it are this run's. It is never on the screen in full. */
  readonly token = crypto.randomUUID().replaceAll('-', '');
  /** What to type. */
  readonly line: string;
  private readonly path = join(defaultSocketFolder(), `run-${this.token.slice(0, 8)}`);

  constructor(command: string, shellName: string) {
    const isFish = shellName.startsWith('fish');
    const values = Object.entries({ token: this.token, command, shown: shownForm(command) });
    const script = [
      ...values.map(([name, value]) => (isFish ? `set -g __programa_${name} ` : `__programa_${name}=`) + quote(value)),
      `. ${quote(packagePath('shell', isFish ? 'run.fish' : 'run.sh'))}`,
      isFish ? '' : '{ __programa_end; } 2>/dev/null\n',
    ];
    const load = `. ${quote(this.path)}`;
    this.line = isFish ? `${load} && eval $__programa_run` : load;
    try {
      makeSocketFolder(this.path);
      writeFileSync(this.path, script.join('\n'), { flag: 'wx', mode: 0o600 });
    } catch (error) {
      throw new ProgramaError('unavailable', `cannot write the command to ${this.path}: ${messageOf(error)}`);
    }
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
