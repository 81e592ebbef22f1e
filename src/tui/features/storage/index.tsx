import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { clamp } from '../../../base/geometry.ts';
import { GB, sizeText } from '../../../base/wording/sizes.ts';
import type { ClientState, StorageView } from '../../../protocol/client-events.ts';
import { type App, type Feature, useApp, useTheme } from '../../core/app.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { List } from '../../core/components/list.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { SpanLine } from '../../core/components/span-line.tsx';
import { fitted, gap, type Span, spread, widthOf } from '../../core/components/spans.ts';
import { useKeys } from '../../core/ink/keys.ts';
import type { InkColor, Theme } from '../../core/theme.ts';
import { type Row, storageRows } from './rows.ts';
import { type StoragePanelState, useStorage } from './use-storage.ts';

const WIDTH = 80;
const LIST_ROWS = { least: 5, most: 22 };
const NAME_WIDTH = 22;
const SIZE_WIDTH = 9;
const BUTTON = ' Clean ';
const INDENTS = { heading: 1, item: 3, note: 3, folder: 5 };

const isSelectable = ({ kind, cleans }: Row): boolean => kind === 'item' || kind === 'folder' || cleans !== undefined;

function volumeSpans({ volume }: StorageView, isLow: boolean, width: number, theme: Theme): Span[] {
  if (!volume) return [];
  const words = [
    { text: `${sizeText(volume.available_bytes)} free`, bold: true, color: isLow ? theme.warning : undefined },
    { text: ` of ${sizeText(volume.total_bytes)}  `, color: theme.muted },
  ];
  const cells = Math.max(0, width - widthOf(words));
  const used = Math.round(cells * (1 - volume.available_bytes / Math.max(1, volume.total_bytes)));
  return [
    ...words,
    { text: theme.glyphs.heavyRule.repeat(used), color: isLow ? theme.warning : theme.accent },
    { text: theme.glyphs.rule.repeat(cells - used), color: theme.faint },
  ];
}

function rowSpans(row: Row, isSelected: boolean, width: number, theme: Theme, background: InkColor): Span[] {
  const isHeading = row.kind === 'heading';
  const color = row.kind === 'item' || isHeading ? undefined : theme.muted;
  const whole = [gap(INDENTS[row.kind]), { text: row.name, bold: isHeading, color }];
  const name = row.note ? fitted(whole, Math.max(NAME_WIDTH, width >> 1), theme, background) : whole;
  const left = [...name, gap(Math.max(2, NAME_WIDTH - widthOf(name))), { text: row.note ?? '', color: theme.muted }];
  const look =
    isSelected && theme.blends ? { color: theme.onAccent, background: theme.accent } : { color: theme.accent };
  const button = row.cleans
    ? { text: BUTTON, bold: isSelected, ...look }
    : { text: (row.keptBecause ? ' kept' : '').padEnd(BUTTON.length), color: theme.muted };
  const size = { text: (row.size ?? '').padStart(SIZE_WIDTH), bold: isHeading, color };
  return spread(left, [size, gap(), button], width, theme, background);
}

/** What the last clean did, else how far the work is, else where the selected row lies. */
function statusSpan(
  { doing, message }: StoragePanelState,
  { progress }: StorageView,
  row: Row | undefined,
  theme: Theme,
): Span {
  if (message) return { text: message.text, color: theme[message.tone] };
  if (!doing) return { text: row?.detail ?? '', color: theme.muted };
  const step = progress ? ` ${progress.done + 1} of ${progress.total}: ${progress.label}` : '';
  return { text: `${theme.glyphs.busy} ${doing}${step}`, color: theme.accent };
}

function StoragePanel({ view, isLow, close }: { view: StorageView; isLow: boolean; close(): void }): ReactNode {
  const theme = useTheme();
  const room = usePopoverRoom();
  const app = useApp();
  const storage = useStorage(app);
  const [wanted, setWanted] = useState(0);
  const rows = storage.scan ? storageRows(storage.scan, storage.sessions, app.session.server.remote?.home) : [];
  const next = rows.findIndex((row, index) => index >= wanted && isSelectable(row));
  const selected = next >= 0 ? next : rows.findLastIndex(isSelectable);
  const isCleaning = storage.doing === 'Cleaning';

  useKeys(({ name }) => {
    if (name === 'r' && !isCleaning) storage.rescan();
    else if (name === 's' && storage.doing) storage.cancel();
    else if (name === 'q') close();
    else return false;
    return true;
  });
  const select = (index: number, by: string): void => {
    if (by === 'key' && storage.message) storage.say(undefined);
    setWanted(index);
  };
  const activate = ({ cleans, keptBecause }: Row): void => {
    if (cleans && !isCleaning) storage.clean(cleans);
    else if (keptBecause) storage.say({ text: keptBecause, tone: 'warning' });
  };

  const space = room.height >= 16 ? 1 : 0;
  const width = Math.max(1, room.width - 4);
  const height = Math.min(clamp(rows.length, LIST_ROWS.least, LIST_ROWS.most), room.height - 2 - 5 * space);
  const line = (spans: Span[]): ReactNode => (
    <SpanLine spans={[gap(2), ...fitted(spans, width, theme, undefined)]} width={room.width} />
  );
  const hints: KeyHint[] = [['Enter', 'clean'], storage.doing ? ['s', 'stop'] : ['r', 'rescan'], ['Escape', 'close']];
  return (
    <Popover flush title="Storage" status={storage.doing?.toLowerCase()} hints={hints}>
      <Box flexDirection="column" paddingTop={space} rowGap={space}>
        {line(volumeSpans(view, isLow, width, theme))}
        <List
          {...{ items: rows, height, selected, isSelectable }}
          onSelect={select}
          onActivate={activate}
          loading={storage.doing !== undefined}
          empty="Nothing has been scanned"
        >
          {(row, isSelected, background) => (
            <SpanLine spans={rowSpans(row, isSelected, width + 2, theme, background)} width={width + 2} />
          )}
        </List>
        {line([statusSpan(storage, view, rows[selected], theme)])}
      </Box>
    </Popover>
  );
}

const isLowOnSpace = ({ storage: { volume }, settings }: ClientState): boolean =>
  !!volume && volume.available_bytes < settings['storage.lowDiskWarningGB'] * GB;

function openStorage(app: App): void {
  app.popups.open({
    width: WIDTH,
    dimsBelow: true,
    content: (close) => <StoragePanel view={app.state.storage} isLow={isLowOnSpace(app.state)} close={close} />,
  });
}

export const storage: Feature = {
  actions: [
    {
      id: 'storage.show',
      title: 'Storage',
      group: 'General',
      keys: ['S'],
      keywords: 'disk space clean caches worktrees',
      run: openStorage,
    },
  ],
  button: ({ state, theme }, place) => {
    if (place !== 'footer') return undefined;
    const { volume } = state.storage;
    const [mark, color] = isLowOnSpace(state) ? ['!', theme.warning] : [theme.glyphs.drive];
    // Like `112G`.
    const free = volume ? [`${mark} ${sizeText(volume.available_bytes).replace(/ (.)B?$/, '$1')}`] : [];
    return { actionId: 'storage.show', forms: [...free, mark, ''], order: 1, color };
  },
};
