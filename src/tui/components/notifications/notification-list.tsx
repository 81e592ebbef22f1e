import { Box } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import type { ClientState, NotificationView } from '../../../protocol/client-events.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { clamp } from '../../../protocol/geometry.ts';
import { jumpTo } from '../../actions/notifications.ts';
import { useKeys } from '../../ink/keys.ts';
import type { App } from '../../ui/app.ts';
import { useApp, useTheme } from '../../ui/context.ts';
import { elapsedSince } from '../elapsed.ts';
import type { KeyHint } from '../key-hints.tsx';
import { List } from '../list.tsx';
import { Popover, Rule, usePopoverRoom } from '../popover.tsx';
import { SpanLine } from '../span-line.tsx';
import { fitted, gap, spread } from '../spans.ts';
import { Wrapped } from './wrapped.tsx';

const MAX_ROWS = 14;
const PREVIEW_LINES = 3;
const HINTS: KeyHint[] = [
  ['Enter', 'go'],
  ['d', 'dismiss'],
  ['r', 'all read'],
  ['C', 'clear'],
  ['Escape', 'close'],
];

function Row({ item, selected, width }: { item: NotificationView; selected: boolean; width: number }): ReactNode {
  const theme = useTheme();
  const background = selected ? theme.selection : undefined;
  const left = [
    { text: ` ${item.isRead ? ' ' : theme.glyphs.dot} `, color: theme.accent },
    { text: item.title, bold: !item.isRead },
    { text: `  ${item.body || item.subtitle}`, color: theme.muted },
  ];
  const right = [
    gap(2),
    ...fitted([{ text: item.workspaceTitle, color: theme.muted }], width >> 2, theme, background),
    { text: `${elapsedSince(item.createdAt).padStart(5)} `, color: theme.muted },
  ];
  return (
    <SpanLine
      spans={spread(left, width >= 30 ? right : [], width, theme, background)}
      width={width}
      background={background}
    />
  );
}

/** It asks the server again whenever `summary` changes. */
function NotificationList({ summary, close }: { summary: ClientState['notifications']; close(): void }): ReactNode {
  const app = useApp();
  const room = usePopoverRoom();
  const [found, setFound] = useState<{ items: NotificationView[]; loading?: boolean; error?: string }>({
    items: [],
    loading: true,
  });
  // By id, so that a newcomer does not slip under the person's finger. By index once that one has gone.
  const [chosen, setChosen] = useState({ id: '', index: 0 });
  const { items } = found;
  const { count, unreadCount, latestId } = summary;
  useEffect(() => {
    app.call('client.notifications', {}).then(
      ({ notifications }) => setFound({ items: notifications }),
      (error: unknown) => setFound({ items: [], error: messageOf(error) }),
    );
  }, [app, count, unreadCount, latestId]);

  const index = items.findIndex(({ id }) => id === chosen.id);
  const selected = index >= 0 ? index : Math.min(chosen.index, items.length - 1);
  const current = items[selected];
  const dismiss = (item: NotificationView): void => {
    setFound({ items: items.filter((other) => other !== item) });
    app.attempt(() => app.call('notification.dismiss', { notification_id: item.id }));
  };
  useKeys(({ name }) => {
    if (current && ['d', 'x', 'DC'].includes(name)) dismiss(current);
    else if (name === 'r') app.attempt(() => app.call('notification.mark_read', {}));
    else if (name === 'C') app.attempt(() => app.call('notification.clear', {}));
    else if (name === 'q') close();
    else return false;
    return true;
  });
  const go = (item: NotificationView): void => {
    close();
    app.attempt(() => jumpTo(app, item));
  };

  const hasPreview = current && room.height >= 12;
  const height = clamp(
    Math.max(items.length, 3),
    1,
    Math.min(MAX_ROWS, room.height - (hasPreview ? PREVIEW_LINES + 3 : 0)),
  );
  const status = unreadCount > 0 ? `${unreadCount} unread` : undefined;
  return (
    <Popover flush title="Notifications" status={status} hints={current ? HINTS : HINTS.slice(-1)}>
      <List
        {...found}
        height={height}
        selected={selected}
        onSelect={(at) => setChosen({ id: items[at]?.id ?? '', index: at })}
        onActivate={go}
        empty="No notifications"
      >
        {(item, isSelected) => <Row item={item} selected={isSelected} width={Math.max(1, room.width - 2)} />}
      </List>
      {hasPreview && (
        <Box flexDirection="column" height={PREVIEW_LINES + 1}>
          <Box paddingX={1}>
            <Rule />
          </Box>
          <Wrapped
            text={[current.subtitle, current.body].filter(Boolean).join(': ') || current.title}
            width={room.width - 2}
            indent={2}
            lines={PREVIEW_LINES}
          />
        </Box>
      )}
    </Popover>
  );
}

export function openNotificationList(app: App): void {
  app.chrome.toasts.dismiss(() => true);
  app.popups.open({
    width: ({ width }) => Math.min(84, width >= 60 ? width - 4 : width),
    dimsBelow: true,
    content: (close) => <NotificationList summary={app.state.notifications} close={close} />,
  });
}
