import { errnoOf } from '../../protocol/errors.ts';
import { featuresOf } from '../../tui/core/host/features.ts';
import { type Check, ok, outputOf, warning } from './check.ts';

const PANE_TERM = 'xterm-256color';

const terminal: Check = {
  id: 'terminal',
  run({ env }) {
    const term = env.TERM ? `TERM is ${env.TERM}` : 'TERM is not set';
    if (!env.TERM || env.TERM === 'dumb')
      return warning(term, `To attach, use a terminal that sets it, as to ${PANE_TERM}`);
    const { colors } = featuresOf(env);
    if (colors === 'true') return ok(`${term}, with true colour`);
    if (colors === 256) return ok(`${term}, with 256 colours. If it has true colour, set COLORTERM=truecolor`);
    return warning(`${term}, with ${colors || 'no'} colours`, `If your terminal has more, set TERM=${PANE_TERM}`);
  },
};

const locale: Check = {
  id: 'locale',
  run({ env }) {
    if (featuresOf(env).unicode) return ok('UTF-8');
    const name = ['LC_ALL', 'LC_CTYPE'].find((variable) => env[variable]) ?? 'LANG';
    return warning(
      `${name} is ${env[name] || 'not set'}, so the interface is drawn in ASCII`,
      `Set ${name} to a UTF-8 locale that locale -a lists, such as C.UTF-8`,
    );
  },
};

const terminfo: Check = {
  id: 'terminfo',
  async run({ env }) {
    try {
      // Panes do not inherit TERMINFO.
      await outputOf('infocmp', [PANE_TERM], { ...env, TERMINFO: undefined });
      return ok(`has ${PANE_TERM}, the TERM of panes`);
    } catch (error) {
      if (errnoOf(error) === 'ENOENT')
        return warning('not checked: there is no infocmp', 'Install ncurses (Debian: ncurses-bin)');
      return warning(`has no ${PANE_TERM}, the TERM of panes`, "Install ncurses's descriptions (Debian: ncurses-base)");
    }
  },
};

export const terminalChecks = [terminal, locale, terminfo];
