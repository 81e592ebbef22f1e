import type { Command } from './command.ts';
import { flagLabel, flagsOf, operandsOf, type Param } from './params.ts';

function operandUsage([name, { takes, required }]: [string, Param]): string {
  if (takes === 'program') return `[-- <${name}>…]`;
  const usage = takes === 'rest' ? `<${name}>…` : `<${name}>`;
  return required ? usage : `[${usage}]`;
}

export function usageOf({ name, params }: Command): string {
  const flags = flagsOf(params);
  const words = [
    // The command that opens a path has no name of its own.
    ...(name.startsWith('<') ? [] : [name]),
    ...flags.filter(([, flag]) => flag.required).map(([key, flag]) => `${flagLabel(key)} <${flag.placeholder}>`),
    ...(flags.some(([, flag]) => !flag.required) ? ['[flags]'] : []),
    ...operandsOf(params).map(operandUsage),
  ];
  return `programa ${words.join(' ')}`;
}
