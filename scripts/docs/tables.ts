import * as z from 'zod';
import { settingRows } from '../../src/protocol/settings.ts';
import { keyLabel } from '../../src/tui/core/components/key-hints.tsx';
import { ACTION_GROUPS } from '../../src/tui/core/input/action.ts';
import { allActions } from '../../src/tui/features.ts';
import { commandReference } from './commands.ts';
import { code } from './markdown.ts';
import { methodReference } from './methods.ts';

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

function actionTables(): string {
  return ACTION_GROUPS.flatMap((group) => {
    const rows = allActions()
      .filter((action) => action.group === group)
      .map(({ keys, title, id }) => [keys.map((key) => code(keyLabel(key, true))).join(' '), title, code(id)]);
    return rows.length > 0 ? [`### ${group}`, table(['Key', 'Action', 'Id'], rows)] : [];
  }).join('\n\n');
}

function settingsTable(): string {
  const rows = Object.entries(settingRows).map(([key, row]) => {
    const { enum: choices, minimum, maximum, type } = z.toJSONSchema(row, { io: 'input' });
    const range = minimum !== undefined && maximum !== undefined ? `${minimum} to ${maximum}` : undefined;
    const values = choices?.map((choice) => code(String(choice))).join(', ') ?? range ?? String(type);
    return [code(key), code(JSON.stringify(row.parse(undefined))), values, row.description ?? ''];
  });
  rows.sort(([a = ''], [b = '']) => (a < b ? -1 : 1));
  return table(['Setting', 'Default', 'Values', 'What it does'], rows);
}

/** Each page, and what goes between its two marks. */
export const PAGES: Record<string, () => string> = {
  'docs/reference/keys.md': actionTables,
  'docs/reference/settings.md': settingsTable,
  'docs/reference/methods.md': methodReference,
  'docs/reference/commands.md': commandReference,
};

const GENERATED = /(<!-- Written by `npm run docs` -->\n).*?(<!-- end -->)/s;

export function withTables(page: string, text: string): string {
  if (!GENERATED.test(text)) throw new Error(`${page} has lost the marks around its table`);
  return text.replace(GENERATED, (_, start, end) => `${start}\n${PAGES[page]?.()}\n\n${end}`);
}
