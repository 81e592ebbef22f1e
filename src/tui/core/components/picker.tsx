import { Box, Text } from 'ink';
import { type ReactNode, useState } from 'react';
import { clamp, type Point, type Size } from '../../../base/geometry.ts';
import { safeText } from '../../../vt/safe-text.ts';
import { type App, useApp, useTheme } from '../app.ts';
import { useKeys } from '../ink/keys.ts';
import type { Popup } from '../popups/popups.ts';
import { logoOf, stateMark, statePill } from './agent-look.ts';
import { type KeyHint, keyLabel } from './key-hints.tsx';
import { Label } from './label.tsx';
import { type Line, lineOf, textOf } from './line-edit.ts';
import { List } from './list.tsx';
import { type PickerItem, type PickerSource, useFound } from './picker-source.ts';
import { Popover, Rule, usePopoverRoom } from './popover.tsx';
import { TextField } from './text-field.tsx';

export type { PickerItem } from './picker-source.ts';

const MIN_WIDTH_FOR_PREVIEW = 68;

export interface PickerOptions<Item extends PickerItem> extends PickerSource<Item> {
  title: string;
  placeholder?: string;
  /** What Enter does. Default: `open`. */
  verb?: string;
  /** Shown when there is nothing to list, and nothing is typed. */
  empty?: string;
  /** The most columns that it takes, if it has no preview. Default: 72. */
  width?: number;
  /** The index that is selected at first. */
  initial?: number;
  /** Changes the list for what is typed, as by offering to create it. */
  amend?(found: readonly Item[], query: string): readonly Item[];
  /** Beside the list, where the screen is wide enough. */
  preview?(item: Item, size: Size): ReactNode;
  /** More to do with the selected item, by keys that do not edit. The picker closes first. */
  keys?: { key: string; label: string; run(item: Item): unknown }[];
}

function Highlighted({ text, matches = [] }: { text: string; matches?: readonly number[] }): ReactNode {
  const theme = useTheme();
  const runs: { start: number; text: string; isMatch: boolean }[] = [];
  let start = 0;
  for (const character of text) {
    const last = runs.at(-1);
    const isMatch = /\p{M}/u.test(character) ? (last?.isMatch ?? false) : matches.includes(start);
    if (last?.isMatch === isMatch) last.text += character;
    else runs.push({ start, text: character, isMatch });
    start += character.length;
  }
  return runs.map((run) => (
    <Text key={run.start} {...(run.isMatch && { bold: true, color: theme.accent, underline: !theme.blends })}>
      {safeText(run.text)}
    </Text>
  ));
}

function PickerRow({ item, selected, width }: { item: PickerItem; selected: boolean; width: number }): ReactNode {
  const theme = useTheme();
  const detail = (selected && item.disabled) || item.detail;
  const { agent } = item;
  const logo = logoOf(agent, theme);
  const state =
    agent?.state && width >= 56
      ? statePill(agent.state, agent.stale, theme, selected ? theme.selection : undefined)
      : stateMark(agent, theme).at(-1);
  return (
    <>
      <Box flexGrow={1} flexBasis={0} paddingLeft={width >= 8 ? 1 : 0}>
        <Text wrap="truncate-end" color={item.disabled ? theme.muted : undefined}>
          {item.glyph ? <Label color={item.color ?? theme.muted}>{`${item.glyph} `}</Label> : null}
          {logo ? <Label color={logo.color}>{`${logo.text} `}</Label> : null}
          <Highlighted text={item.label.slice(0, 4 * width)} matches={item.matches} />
          {detail ? <Label color={theme.muted}>{`  ${detail.slice(0, width)}`}</Label> : null}
        </Text>
      </Box>
      {state && width >= 16 ? (
        <Box flexShrink={0} paddingX={1}>
          <Text color={state.color} backgroundColor={state.background} bold={state.bold}>
            {state.text}
          </Text>
        </Box>
      ) : null}
      {item.hint && width >= 24 ? (
        <Box flexShrink={0} paddingX={1}>
          <Label color={theme.muted}>{keyLabel(item.hint, theme.ascii)}</Label>
        </Box>
      ) : null}
    </>
  );
}

/** Its height does not follow the matches, so nothing jumps while a person types. */
function listHeight(room: Size, hasPreview: boolean): number {
  const spare = room.height - (room.height >= 6 ? 2 : 1);
  return clamp(Math.floor(room.height * (hasPreview ? 0.66 : 0.45)), Math.min(12, spare), hasPreview ? 30 : 18);
}

interface PickerProps<Item extends PickerItem> {
  options: PickerOptions<Item>;
  close(): void;
}

export function Picker<Item extends PickerItem>({ options, close }: PickerProps<Item>): ReactNode {
  const { title, placeholder, verb = 'open', keys = [], preview } = options;
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const [line, setLine] = useState(lineOf(''));
  const [wanted, setWanted] = useState(options.initial ?? 0);
  const query = textOf(line);
  const found = useFound(options, query);
  const items = options.amend?.(found.items, query) ?? found.items;
  const selected = Math.min(wanted, items.length - 1);
  const current = items[selected];

  const choose = (item: Item, run: (item: Item) => unknown = () => item.run()): void => {
    if (item.disabled) return;
    close();
    app.attempt(() => run(item));
  };
  useKeys(({ name }) => {
    const extra = keys.find(({ key }) => key === name);
    if (extra && current) choose(current, extra.run);
    return extra !== undefined;
  });
  const change = (edited: Line): void => {
    if (textOf(edited) !== query) setWanted(0);
    setLine(edited);
  };

  const height = listHeight(room, preview !== undefined);
  const hasPreview = preview && room.width >= MIN_WIDTH_FOR_PREVIEW;
  const listWidth = hasPreview ? clamp(Math.floor(room.width * 0.4), 30, 56) : room.width;
  const margin = room.width >= 10 ? 2 : 0;
  const hints: KeyHint[] = [
    ['Enter', verb],
    ...keys.map(({ key, label }): KeyHint => [key, label]),
    ['Up Down', 'move'],
    ['Escape', 'close'],
  ];
  const count = items.length > 0 ? `${selected + 1}/${items.length}` : undefined;
  return (
    <Popover flush title={title} status={found.loading && count ? 'searching' : count} hints={hints}>
      <Box paddingX={margin}>
        <TextField line={line} onChange={change} width={room.width - 2 * margin} placeholder={placeholder} />
      </Box>
      {room.height >= 6 && (
        <Box paddingX={1}>
          <Rule />
        </Box>
      )}
      <Box display={height > 0 ? 'flex' : 'none'}>
        <Box width={listWidth} flexShrink={0} flexDirection="column">
          <List
            {...found}
            items={items}
            height={height}
            selected={selected}
            onSelect={setWanted}
            onActivate={(item) => choose(item)}
            besideField
            empty={query ? 'No matches' : options.empty}
          >
            {(item, isSelected) => <PickerRow item={item} selected={isSelected} width={listWidth} />}
          </List>
        </Box>
        {hasPreview && (
          <Box
            flexGrow={1}
            flexDirection="column"
            height={height}
            overflow="hidden"
            paddingX={1}
            borderStyle={theme.ascii ? 'classic' : 'single'}
            borderColor={theme.faint}
            borderTop={false}
            borderBottom={false}
            borderRight={false}
          >
            {current && preview(current, { width: room.width - listWidth - 3, height })}
          </Box>
        )}
      </Box>
    </Popover>
  );
}

/** A list that narrows as a person types. */
export function openPicker<Item extends PickerItem>(app: App, options: PickerOptions<Item>): Popup {
  const width = (screen: Size): number => {
    const withMargins = screen.width > 84 ? screen.width - 8 : screen.width;
    return Math.min(
      withMargins,
      options.preview ? clamp(Math.floor(screen.width * 0.85), 96, 160) : (options.width ?? 72),
    );
  };
  const at = (size: Size, screen: Size): Point => ({
    x: Math.floor((screen.width - size.width) / 2),
    y: Math.floor((screen.height - size.height) / (options.preview ? 2.5 : 4)),
  });
  return app.popups.open({
    width,
    at,
    dimsBelow: true,
    content: (close) => <Picker options={options} close={close} />,
  });
}
