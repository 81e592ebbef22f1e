import type { Command } from '../../src/cli/command.ts';
import { families } from '../../src/cli/commands/index.ts';
import { globalFlags } from '../../src/cli/globals.ts';
import { flagLabel, type Params } from '../../src/cli/params.ts';
import { usageOf } from '../../src/cli/synopsis.ts';
import { RELEASE } from '../../src/protocol/release.ts';
import { isShared, SHARED, spellingOf } from './commands.ts';

/** A line of text, which roff must not take for a request or set in a printer's dashes and quotes. */
const text = (line: string): string =>
  `\\&${line.replace(/[\\'-]|[^ -~]/gu, (mark) => `\\[${GLYPHS[mark] ?? codeOf(mark)}]`)}`;
const GLYPHS: Record<string, string> = { '\\': 'rs', "'": 'aq', '-': '-' };
const codeOf = (mark: string): string => `u${mark.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

const item = (label: string, about: string): string[] => ['.TP', `\\fB${text(label)}\\fR`, text(about)];

const paramItems = (params: [string, Params[string]][]): string[] =>
  params.flatMap(([name, param]) =>
    item([spellingOf([name, param]), ...(param.alias ? [flagLabel(param.alias)] : [])].join(', '), param.help),
  );

function commandItem(command: Command): string[] {
  const { summary, details, aliases, params, example } = command;
  const entries = Object.entries(params);
  const shared = entries.filter(([, param]) => isShared(param)).map(spellingOf);
  const about = [`${summary}.`, details, aliases && `Also ${aliases.join(', ')}.`];
  return [
    ...item(usageOf(command), about.filter(Boolean).join(' ')),
    '.RS',
    ...paramItems(entries.filter(([, param]) => !isShared(param))),
    ...(shared.length ? ['.PP', text(`Shared flags: ${shared.join(', ')}`)] : []),
    ...(example === command.name ? [] : ['.PP', text(`Example: programa ${example}`)]),
    '.RE',
  ];
}

export function manPage(): string {
  return [
    `.TH PROGRAMA 1 "" "programa ${RELEASE}"`,
    '.nh',
    '.ad l',
    '.SH NAME',
    'programa \\- a terminal multiplexer for people who run many coding agents',
    '.SH SYNOPSIS',
    text('programa [global flags] [<command>] [args]'),
    '.SH DESCRIPTION',
    text('With no command, programa attaches to your latest session, or starts one in this directory.'),
    text('In it, C-b T starts a task, C-b A opens the inbox, C-b ? shows every key, and C-b d detaches.'),
    '.PP',
    text('A session holds workspaces, which are split into panes, which hold tabs.'),
    text('In the names of commands, flags and refs, a session is a window and a tab is a surface.'),
    '.SH GLOBAL FLAGS',
    ...paramItems(Object.entries(globalFlags)),
    '.SH SHARED FLAGS',
    ...paramItems(Object.entries(SHARED)),
    '.SH COMMANDS',
    ...families.flatMap(({ title, commands }) => [`.SS ${text(title)}`, ...commands.flatMap(commandItem)]),
    '.SH SEE ALSO',
    text('The guides and the reference are in docs/, under the path that programa --version --json prints.'),
    '',
  ].join('\n');
}
