import type { Terminal } from '../terminals/terminal.ts';
import type { Condition } from './condition.ts';
import { OutputWatch } from './output-watch.ts';
import { PatternWait } from './pattern-wait.ts';

const watches = new WeakMap<Terminal, OutputWatch>();

export const patternCondition: Condition = (wait) => {
  const { terminal } = wait;
  const member = new PatternWait(wait);
  const watch = watches.get(terminal) ?? new OutputWatch(terminal, () => watches.delete(terminal));
  watches.set(terminal, watch);
  watch.add(member);
  return {
    stop: () => watch.remove(member),
    async catchUp(): Promise<void> {
      await watch.catchUp();
      await member.slowChecks;
    },
  };
};
