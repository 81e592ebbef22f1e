import { packagePath } from '../../base/paths.ts';
import { messageOf } from '../../protocol/errors.ts';
import { settingsPath } from '../../protocol/paths.ts';
import { withIntegration } from '../../server/core/shell/inject.ts';
import { resolveProgram } from '../../server/core/terminals/program.ts';
import { layoutNames, readLayout } from '../../server/features/layouts/store.ts';
import { readSettings } from '../read-settings.ts';
import { type Check, ok, warning } from './check.ts';

const settings: Check = {
  id: 'settings',
  run() {
    const { warnings } = readSettings();
    const fix = `Edit the file. ${packagePath('docs', 'settings.md')} lists every setting`;
    return warnings.length ? warnings.map((text) => warning(`${settingsPath()} ${text}`, fix)) : ok(settingsPath());
  },
};

const layouts: Check = {
  id: 'layouts',
  run() {
    const faults = layoutNames().flatMap((name) => {
      try {
        return readLayout(name).warnings;
      } catch (error) {
        return messageOf(error);
      }
    });
    return faults.map((fault) => warning(fault, `Edit the file. ${packagePath('docs', 'layouts.md')} has the format`));
  },
};

const shell: Check = {
  id: 'shell',
  run() {
    const { values } = readSettings();
    const program = resolveProgram({ cwd: '/' }, undefined, values);
    if (program.warning) return warning(program.warning, 'Set terminal.shell, or $SHELL, to a shell that is installed');
    if (!values['terminal.shellIntegration']) return ok(`${program.file}; terminal.shellIntegration is off`);
    if (withIntegration(program, {})) return ok(`${program.file}, with shell integration`);
    return warning(
      `${program.file} has no shell integration`,
      'For jumps between prompts and a log of commands, set terminal.shell to bash, zsh or fish',
    );
  },
};

export const settingsChecks = [settings, layouts, shell];
