import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../../../base/geometry.ts';
import { newWorkspace } from '../../actions/workspaces.ts';
import { Hit } from '../../ink/hit.tsx';
import { dragSidebarEdge } from '../../input/divider-drag.ts';
import { useApp, useTheme } from '../../ui/context.ts';
import { askingButton } from '../agents/asking.ts';
import { alarm } from '../agents/look.ts';
import { helpButton, notificationsButton, portsButton, windowButton } from '../buttons.ts';
import { actionItem, openMenu } from '../menu.tsx';
import { actionHit, button, SpanLine, useHover } from '../span-line.tsx';
import { gap, spread, widthOf } from '../spans.ts';
import { type FreeSpace, storageButton } from '../storage/button.ts';

/* What surrounds the sidebar's rows. */

/** The rows that are scrolled out of sight on one side. */
export interface Hidden {
  count: number;
  unread: boolean;
  /** How many of them need input. */
  asking: number;
}

function MoreLine({ hidden, step, width }: { hidden: Hidden; step: -1 | 1; width: number }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const { glyphs } = theme;
  const spans = [
    { text: ` ${step < 0 ? glyphs.moreAbove : glyphs.moreBelow} ${hidden.count} more`, color: theme.muted },
    { text: hidden.unread ? ` ${glyphs.dot}` : '', color: theme.accent },
    ...(hidden.asking > 0 ? [gap(), alarm(`! ${hidden.asking}`, theme)] : []),
  ];
  return (
    <Hit onClick={() => app.chrome.sidebar.page(step)}>
      <SpanLine spans={hidden.count > 0 ? spans : []} width={width} background={theme.panel} />
    </Hit>
  );
}

interface HeaderProps {
  width: number;
  windowName: string;
  unreadCount: number;
  asking: number;
  hidden: Hidden;
}

export function SidebarHeader({ width, windowName, unreadCount, asking, hidden }: HeaderProps): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const buttons = [
    ...askingButton(app, asking, theme),
    notificationsButton(app, unreadCount, hover, theme),
    button(theme.glyphs.add, actionHit(app, 'workspace.new'), hover, theme),
  ];
  const spans = spread([windowButton(app, windowName)], buttons, width, theme, theme.panel);
  return (
    <Hit flexDirection="column" onWheel={(step) => app.chrome.sidebar.wheel(step)}>
      <SpanLine spans={spans} width={width} background={theme.panel} hover={hover} />
      <MoreLine hidden={hidden} step={-1} width={width} />
    </Hit>
  );
}

/** Without `hidden` it has only one line. */
export function SidebarFooter({
  width,
  helpKeys,
  hidden,
  showsUsage,
  portCount,
  space,
}: {
  width: number;
  helpKeys: string;
  hidden?: Hidden;
  showsUsage: boolean;
  portCount: number;
  space?: FreeSpace;
}): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const buttons = [button(theme.glyphs.moreLeft, actionHit(app, 'sidebar.toggle'), hover, theme)];
  if (showsUsage) buttons.push(button(theme.glyphs.gauge, actionHit(app, 'usage.show'), hover, theme));
  const fullHelp = helpButton(app, helpKeys, hover, theme);
  const isTight = portCount > 0 || widthOf([...buttons, fullHelp]) > width;
  const help = isTight && helpKeys ? { ...fullHelp, text: ` ${helpKeys} ` } : fullHelp;
  buttons.push(...portsButton(app, portCount, width - widthOf([...buttons, help]), hover, theme));
  buttons.splice(1, 0, ...storageButton(app, space, width - widthOf([...buttons, help]), hover, theme));
  const spans = spread(buttons, [help], width, theme, theme.panel);
  return (
    <Hit flexDirection="column" onWheel={(step) => app.chrome.sidebar.wheel(step)}>
      {hidden && <MoreLine hidden={hidden} step={1} width={width} />}
      <SpanLine spans={spans} width={width} background={theme.panel} hover={hover} />
    </Hit>
  );
}

const MENU = ['workspace.new', 'notifications.list', 'sidebar.toggle'];

/** Under the rows, and showing below the last. */
export function SidebarBackground({ width, height }: Size): ReactNode {
  const app = useApp();
  return (
    <Hit
      onWheel={(step) => app.chrome.sidebar.wheel(step)}
      onClick={() => {}}
      onDoubleClick={() => newWorkspace(app)}
      onRightClick={(at) => openMenu(app, { at, items: MENU.map((id) => actionItem(app, id)) })}
      landing={() => ({ kind: 'newWorkspace' })}
    >
      <Box width={width} height={height} backgroundColor={useTheme().panel} />
    </Hit>
  );
}

/** The sidebar's last column. It is dragged to resize it. Where the sidebar has a tint, it is a blank gutter at rest. */
export function SidebarEdge({ height, lit }: { height: number; lit: boolean }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const line = theme.blends ? theme.glyphs.edge : theme.glyphs.divider;
  const border = {
    left: line,
    right: '',
    top: '',
    bottom: '',
    topLeft: '',
    topRight: '',
    bottomLeft: '',
    bottomRight: '',
  };
  return (
    <Hit
      onDrag={() => dragSidebarEdge(app)}
      onClick={() => {}}
      onDoubleClick={() => app.session.setPreferences({ sidebarWidth: undefined })}
    >
      {(hovered) => (
        <Box
          width={1}
          height={height}
          borderStyle={border}
          borderColor={hovered || lit ? theme.accent : theme.faint}
          borderLeft={hovered || lit || !theme.blends}
          borderTop={false}
          borderBottom={false}
          borderRight={false}
        />
      )}
    </Hit>
  );
}

/** Where a dragged row would land. */
export function LandingLine({ width, indent }: { width: number; indent: number }): ReactNode {
  const theme = useTheme();
  const rule = { text: theme.glyphs.heavyRule.repeat(Math.max(0, width - indent - 1)), color: theme.accent };
  return <SpanLine spans={[gap(indent), rule]} width={width} background={theme.panel} />;
}
