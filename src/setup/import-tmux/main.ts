import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MAX_SETTINGS_BYTES, replaceFile } from '../../base/files/text-file.ts';
import type { Report } from '../../cli/commands/setup.ts';
import { askYesOrNo, hasTerminal, printError } from '../../cli/stdio.ts';
import { messageOf } from '../../protocol/errors.ts';
import { settingsPath, tmuxConfigPath } from '../../protocol/paths.ts';
import { defaultSettings, type SettingKey, type Settings } from '../../protocol/settings.ts';
import { parseSettings } from '../../server/core/settings/parse.ts';
import { readSettingsFile, withSetting } from '../../server/core/settings/store.ts';
import { safeText } from '../../vt/safe-text.ts';
import { hasCommands, saveCommands } from './config-file.ts';
import { type LostKey, lostKeys } from './lost-keys.ts';
import { type Reading, readConfig } from './read.ts';
import { dropPrefixHabits } from './translate.ts';

const BINDINGS = 'shortcuts.tmuxBindings';
const MAX_SHOWN_LENGTH = 100;

interface Change {
  key: SettingKey;
  /** Of a binding: its table and key, or its action. */
  entry?: string;
  value: unknown;
  was: unknown;
}

function usualFiles(): string[] {
  const folders = [process.env.XDG_CONFIG_HOME, join(homedir(), '.config')];
  const paths = [
    join(homedir(), '.tmux.conf'),
    ...folders.flatMap((folder) => (folder ? join(folder, 'tmux/tmux.conf') : [])),
  ];
  const found = paths.filter((path) => existsSync(path));
  if (found.length === 0) throw new Error(`there is no ${[...new Set(paths)].join(' or ')}. Name a file`);
  return found;
}

function changesFrom({ settings, bindings }: Reading, now: Settings): Change[] {
  const changes: Change[] = [
    ...[...settings].map(([key, value]) => ({ key, value, was: now[key] })),
    ...[...bindings].map(([entry, value]): Change => ({ key: BINDINGS, entry, value, was: now[BINDINGS][entry] })),
  ];
  return changes.filter(({ value, was }) => !isDeepStrictEqual(value, was));
}

function describe({ files, leftOut }: Reading, changes: Change[], lost: LostKey[], isDryRun: boolean): string {
  const shown = (text: string): string =>
    safeText(text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}...` : text);
  const width = Math.max(0, ...changes.map(({ key, entry }) => (entry ?? key).length));
  const lineOf = ({ key, entry, value, was }: Change): string => {
    const before = was === undefined ? '' : `  (was ${shown(JSON.stringify(was))})`;
    return `  ${(entry ?? key).padEnd(width)}  ${shown(JSON.stringify(value))}${before}`;
  };
  const heading = `${isDryRun ? 'Would change' : 'Changed'} ${settingsPath()}:`;
  const lines = changes.length ? [heading, ...changes.map(lineOf)] : [`Nothing to change in ${settingsPath()}.`];
  const keyless = lost.filter(({ key }) => !key);
  if (keyless.length) lines.push('', 'Left with no key (use the palette, or give each one in shortcuts.bindings):');
  for (const { action, title, was } of keyless) lines.push(`  ${action}  ${title}  (was ${was})`);
  for (const file of files) {
    const own = leftOut.filter((item) => item.file === file);
    lines.push('', own.length ? `Left out of ${file}:` : `Nothing was left out of ${file}.`);
    for (const { line, command, reason } of own) lines.push(`  ${line}: ${shown(command)}  (${shown(reason)})`);
  }
  return lines.join('\n');
}

/** They are shown whole, and saved only once the person has agreed to them. Gives what is left to say. */
async function offerCommands(commands: string[], isDryRun: boolean, isAgreed: boolean): Promise<string> {
  if (hasCommands(commands)) return '';
  const path = tmuxConfigPath();
  const listed = commands.flatMap((text) => text.split('\n')).map((line) => `  ${safeText(line)}`);
  const list = [
    `To run from ${path} each time that the server starts:`,
    ...(listed.length ? listed : ['  nothing']),
  ].join('\n');
  if (isDryRun) return list;
  const asks = !isAgreed && hasTerminal();
  if (asks) printError(list);
  const agrees = asks ? await askYesOrNo('Take these over?') : isAgreed;
  if (agrees) saveCommands(commands);
  const outcome = agrees
    ? `Saved. For a server that is running: programa tmux source-file ${path}`
    : 'These commands were not taken over. To agree to them, pass --yes.';
  return asks ? outcome : `${list}\n${outcome}`;
}

export async function runImport(file: string | undefined, isDryRun: boolean, isAgreed: boolean): Promise<Report> {
  const reading: Reading = { files: [], leftOut: [], settings: new Map(), bindings: new Map(), commands: [] };
  for (const path of file ? [file] : usualFiles()) readConfig(path, reading);
  let changes: Change[];
  let lost: LostKey[];
  try {
    const { text, encode } = readSettingsFile();
    const now = parseSettings(text, defaultSettings()).values;
    const prefix = String(reading.settings.get('shortcuts.prefix') ?? now['shortcuts.prefix']);
    dropPrefixHabits(reading, prefix);
    changes = changesFrom(reading, now);
    lost = lostKeys({ ...now, 'shortcuts.prefix': prefix }, Object.fromEntries(reading.bindings));
    for (const { action, key } of lost)
      if (key)
        changes.push({ key: 'shortcuts.bindings', entry: action, value: key, was: now['shortcuts.bindings'][action] });
    // Each goes in at the top, so the last goes in first.
    const edited = changes.reduceRight((each, { key, entry, value }) => withSetting(each, key, value, entry), text);
    if (Buffer.byteLength(edited) > MAX_SETTINGS_BYTES)
      throw new Error(`it would be over ${MAX_SETTINGS_BYTES / 1024} KiB`);
    if (!isDryRun && changes.length > 0) replaceFile(settingsPath(), encode(edited));
  } catch (error) {
    throw new Error(`${settingsPath()} was not changed: ${messageOf(error)}`);
  }
  const { files, commands, leftOut } = reading;
  const offer = await offerCommands(commands, isDryRun, isAgreed);
  const taken = { changes, commands, commands_saved: hasCommands(commands) };
  const result = { files, dry_run: isDryRun, ...taken, lost_keys: lost, left_out: leftOut };
  return { result, text: `${describe(reading, changes, lost, isDryRun)}\n\n${offer}`.trimEnd(), failed: false };
}
