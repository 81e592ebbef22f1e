import { knownCode } from '../../../protocol/exit-code.ts';
import type { Condition } from './condition.ts';

export const exitCondition: Condition = ({ terminal, succeed }) => {
  const { surface, lifecycle } = terminal;
  const onExit = (): void => succeed({ waited: true, exit_code: knownCode(surface.exitCode) });
  if (!terminal.pty) succeed({ waited: false, exit_code: knownCode(surface.exitCode) });
  lifecycle.on('exit', onExit);
  return { stop: () => lifecycle.off('exit', onExit) };
};
