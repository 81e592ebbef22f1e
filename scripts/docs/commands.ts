import type { Command } from '../../src/cli/command.ts';
import { inWindow, inWorkspace, launch, onPane, onSurface } from '../../src/cli/commands/flags.ts';
import { families } from '../../src/cli/commands/index.ts';
import { globalFlags } from '../../src/cli/globals.ts';
import { flagLabel, type Param } from '../../src/cli/params.ts';
import { usageOf } from '../../src/cli/synopsis.ts';
import { bullets, code, paragraphs, plain } from './markdown.ts';

/** Described once, at the top of the page. */
export const SHARED = { ...onSurface, ...launch };
const shared = new Set<Param>([SHARED, onPane, inWorkspace, inWindow].flatMap((params) => Object.values(params)));

const labelOf = ([name, { takes }]: [string, Param]): string => (takes ? `<${name}>` : flagLabel(name));

export const isShared = (param: Param): boolean => shared.has(param);

export function spellingOf(entry: [string, Param]): string {
  const { takes, placeholder } = entry[1];
  return labelOf(entry) + (placeholder && !takes ? ` <${placeholder}>` : '');
}

function paramLine(entry: [string, Param]): string {
  const { alias, help } = entry[1];
  return `${code(spellingOf(entry))}${alias ? `, ${code(flagLabel(alias))}` : ''}: ${plain(help)}`;
}

function commandSection(command: Command): string {
  const { name, aliases, summary, details, params, example } = command;
  const entries = Object.entries(params);
  const common = entries.filter(([, param]) => isShared(param)).map((entry) => code(labelOf(entry)));
  const about = [`${plain(summary)}.`, details && plain(details), aliases && `Also ${aliases.map(code).join(', ')}.`];
  return paragraphs(
    `### ${code(name)}`,
    `${code(usageOf(command))}: ${about.filter(Boolean).join(' ')}`,
    bullets([
      ...entries.filter(([, param]) => !isShared(param)).map(paramLine),
      ...(common.length ? [`Shared: ${common.join(', ')}`] : []),
      ...(example === name ? [] : [`Example: ${code(`programa ${example}`)}`]),
    ]),
  );
}

export function commandReference(): string {
  return paragraphs(
    '## Global flags',
    bullets(Object.entries(globalFlags).map(paramLine)),
    '## Shared flags',
    bullets(Object.entries(SHARED).map(paramLine)),
    ...families.flatMap(({ title, commands }) => [`## ${title}`, ...commands.map(commandSection)]),
  );
}
