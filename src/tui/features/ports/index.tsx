import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { clamp, type Point } from '../../../base/geometry.ts';
import { counted } from '../../../base/wording/counted.ts';
import type { ClientState } from '../../../protocol/client-events.ts';
import { copyLink, openLink } from '../../core/actions/open-link.ts';
import { goToSurface } from '../../core/actions/session.ts';
import { type App, type Feature, useApp, useTheme } from '../../core/app.ts';
import { confirm } from '../../core/components/confirm.tsx';
import type { KeyHint } from '../../core/components/key-hints.tsx';
import { List, useFetched } from '../../core/components/list.tsx';
import { type MenuItem, openMenu } from '../../core/components/menu.tsx';
import { Popover, usePopoverRoom } from '../../core/components/popover.tsx';
import { SpanLine } from '../../core/components/span-line.tsx';
import { gap } from '../../core/components/spans.ts';
import { useKeys } from '../../core/ink/keys.ts';
import { isPortRow, type Line, linesOf, type PortRow, portUrl, spansOf } from './rows.ts';

const MAX_ROWS = 20;

interface RowAction extends MenuItem {
  hint: string;
  /** In the panel's border. */
  word: string;
  run(): unknown;
}

function askToStop(app: App, { pid, command, port }: PortRow): void {
  const stop = async (): Promise<void> => {
    await app.session.server.call('ports.stop', { pid });
    app.notices.show(`Stopping ${command}${port ? ` on :${port}` : ''}`);
  };
  const detail = `Process ${pid} gets SIGTERM, and SIGKILL if it is still running 3 seconds later.`;
  confirm(app, `Stop ${command}${port ? ` on port ${port}` : ''}?`, stop, { verb: 'Stop', detail, dimsBelow: true });
}

function actionsOn(app: App, row: PortRow, close: () => void): RowAction[] {
  const { surfaceId } = row;
  const stop: RowAction = { label: 'Stop', hint: 'x', word: 'stop', danger: true, run: () => askToStop(app, row) };
  if (!row.port) return [stop];
  const url = portUrl(row.port);
  const revealing = (id: string): RowAction => ({
    label: 'Reveal in workspace',
    hint: 'r',
    word: 'reveal',
    run() {
      close();
      return goToSurface(app, id);
    },
  });
  return [
    { label: 'Open in browser', hint: 'o', word: 'open', run: () => openLink(app, url) },
    { label: 'Copy URL', hint: 'c', word: 'copy URL', run: () => copyLink(app, url) },
    ...(surfaceId ? [revealing(surfaceId)] : []),
    stop,
  ];
}

/** It asks the server again whenever `summary` changes. */
function PortsPanel({ summary, close }: { summary: ClientState['ports']; close(): void }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const room = usePopoverRoom();
  const [found] = useFetched(() => app.session.server.call('ports.list', {}).then(linesOf), [summary.revision]);
  // By id, so that a newcomer does not slip under the person's finger. By index once that one has gone.
  const [chosen, setChosen] = useState({ id: '', index: 0 });

  const { items } = found;
  const rows = items.filter(isPortRow);
  const current = rows.find(({ id }) => id === chosen.id) ?? items.slice(chosen.index).find(isPortRow) ?? rows.at(-1);
  const selected = current ? items.indexOf(current) : -1;
  if (current && current.id !== chosen.id) setChosen({ id: current.id, index: selected });
  const actions = current ? actionsOn(app, current, close) : [];
  useKeys(({ name }) => {
    const action = actions.find(({ hint }) => hint === name);
    if (action) app.attempt(action.run);
    else if (name === 'q') close();
    else return false;
    return true;
  });
  const showMenu = (line: Line, at?: Point): unknown =>
    isPortRow(line) &&
    openMenu(app, { at, title: line.port ? `:${line.port}` : line.command, items: actionsOn(app, line, close) });

  const margin = room.height >= items.length + 4 ? 1 : 0;
  const width = Math.max(1, room.width - 2);
  const hints = [...actions.map(({ hint, word }): KeyHint => [hint, word]), ['Escape', 'close'] as const];
  return (
    <Popover
      flush
      title="Listening Ports"
      status={current && counted(summary.count, rows.every(({ port }) => port) ? 'port' : 'item')}
      hints={hints}
    >
      <Box flexDirection="column" paddingY={margin}>
        <List<Line>
          {...found}
          height={clamp(items.length, 1, Math.min(MAX_ROWS, room.height))}
          selected={selected}
          isSelectable={isPortRow}
          onSelect={(index) => setChosen({ id: isPortRow(items[index]) ? items[index].id : '', index })}
          onActivate={(line) => showMenu(line)}
          onRightClick={showMenu}
          empty="Nothing is listening"
        >
          {(line, _, background) => <SpanLine spans={spansOf(line, width, theme, background)} width={width} />}
        </List>
      </Box>
    </Popover>
  );
}

function openPorts(app: App): void {
  app.popups.open({
    width: 68,
    dimsBelow: true,
    content: (close) => <PortsPanel summary={app.state.ports} close={close} />,
  });
}

export const ports: Feature = {
  actions: [
    {
      id: 'ports.show',
      title: 'Listening ports',
      group: 'Workspaces',
      keys: ['P'],
      keywords: 'dev server localhost stop kill process',
      run: openPorts,
    },
  ],
  button: ({ state, theme, session }, place) => {
    const { count } = state.ports;
    if (count === 0 || place === 'header' || (place === 'bar' && session.host.size.width < 60)) return undefined;
    const [long, short] = [`${theme.glyphs.ports} ${counted(count, 'port')}`, `${theme.glyphs.ports} ${count}`];
    const forms = place === 'bar' ? [short] : [long, short, ''];
    return { actionId: 'ports.show', forms, order: 3, shortensHelp: true };
  },
  rowLine: (row, theme) =>
    row.ports.flatMap((port) => [{ text: `:${port}`, link: portUrl(port), color: theme.accent }, gap()]).slice(0, -1),
};
