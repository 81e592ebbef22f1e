import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { agentOf } from '../../../agents/index.ts';
import { clamp } from '../../../base/geometry.ts';
import type { ClientState, NotificationView } from '../../../protocol/client-events.ts';
import { type App, useApp, useTheme } from '../../core/app.ts';
import { elapsedSince } from '../../core/components/elapsed.ts';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { List, useFetched } from '../../core/components/list.tsx';
import { Popover, Rule, usePopoverRoom } from '../../core/components/popover.tsx';
import { SpanLine } from '../../core/components/span-line.tsx';
import { fitted, gap, type Span, spread } from '../../core/components/spans.ts';
import { useKeys } from '../../core/ink/keys.ts';
import type { InkColor, Theme } from '../../core/theme.ts';
import type { Toasts } from './toasts.tsx';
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

function spansOf(item: NotificationView, width: number, theme: Theme, background: InkColor): Span[] {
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
  return spread(left, width >= 30 ? right : [], width, theme, background);
}

/** An agent that needs input may have no notification: it began to ask in plain view, or the list was cleared. */
async function fetchAll(app: App): Promise<NotificationView[]> {
  const [{ notifications }, { agents }] = await Promise.all([
    app.call('client.notifications', {}),
    app.call('agent.list'),
  ]);
  const untold = app.state.waitingAgents.flatMap(({ state, since, ...ids }) => {
    const agent = agents.find(({ surface_id }) => surface_id === ids.surfaceId);
    const isTold = notifications.some(({ surfaceId, createdAt }) => surfaceId === ids.surfaceId && createdAt >= since);
    if (!agent || state !== 'blocked' || isTold) return [];
    const texts = {
      title: agentOf(agent.agent)?.name ?? agent.title,
      subtitle: 'Needs input',
      body: agent.question ?? '',
    };
    return [{ id: ids.surfaceId, ...ids, ...texts, workspaceTitle: agent.title, isRead: true, createdAt: since }];
  });
  return [...notifications, ...untold].sort((a, b) => b.createdAt - a.createdAt);
}

/** It asks the server again whenever `summary` or `waiting` changes. */
function NotificationList(props: {
  toasts: Toasts;
  summary: ClientState['notifications'];
  waiting: string;
  close(): void;
}): ReactNode {
  const { toasts, summary, waiting, close } = props;
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const { count, unreadCount, latestId } = summary;
  const [found, setFound] = useFetched(() => fetchAll(app), [count, unreadCount, latestId, waiting]);
  const { items } = found;
  // By id, so that a newcomer does not slip under the person's finger. By index once that one has gone.
  const [chosen, setChosen] = useState({ id: '', index: 0 });

  const index = items.findIndex(({ id }) => id === chosen.id);
  const selected = index >= 0 ? index : Math.min(chosen.index, items.length - 1);
  const current = items[selected];
  const dismiss = (item: NotificationView): void => {
    if (item.id === item.surfaceId) return;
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
    app.attempt(() => toasts.jumpTo(item));
  };

  const width = Math.max(1, room.width - 2);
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
        {(item, _, background) => <SpanLine spans={spansOf(item, width, theme, background)} width={width} />}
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

export function openNotificationList(app: App, toasts: Toasts): void {
  toasts.dismiss(() => true);
  app.popups.open({
    width: ({ width }) => Math.min(84, width >= 60 ? width - 4 : width),
    dimsBelow: true,
    content: (close) => (
      <NotificationList
        toasts={toasts}
        summary={app.state.notifications}
        waiting={JSON.stringify(app.state.waitingAgents)}
        close={close}
      />
    ),
  });
}
