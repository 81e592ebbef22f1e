import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Point, Size } from '../../../base/geometry.ts';
import { newWorkspace } from '../../core/actions/workspaces.ts';
import { type App, type StatusButton, useApp, useTheme } from '../../core/app.ts';
import { sidebarWidth } from '../../core/areas.ts';
import { alarm } from '../../core/components/agent-look.ts';
import { actionItem, openMenu } from '../../core/components/menu.tsx';
import { actionHit, button, SpanLine, useHover } from '../../core/components/span-line.tsx';
import { gap, type Span, spread, widthOf } from '../../core/components/spans.ts';
import { type Drag, Hit } from '../../core/ink/hit.tsx';
import { buttonSpans, helpButton, windowButton } from './buttons.ts';
import type { SidebarState } from './state.ts';

/* What surrounds the sidebar's rows. */

/** The rows that are scrolled out of sight on one side. */
export interface Hidden {
  count: number;
  unread: boolean;
  /** How many of them need input. */
  asking: number;
}

interface PartProps {
  sidebar: SidebarState;
  width: number;
}

function MoreLine({ sidebar, hidden, step, width }: PartProps & { hidden: Hidden; step: -1 | 1 }): ReactNode {
  const theme = useTheme();
  const { glyphs } = theme;
  const spans = [
    { text: ` ${step < 0 ? glyphs.moreAbove : glyphs.moreBelow} ${hidden.count} more`, color: theme.muted },
    { text: hidden.unread ? ` ${glyphs.dot}` : '', color: theme.accent },
    ...(hidden.asking > 0 ? [gap(), alarm(`! ${hidden.asking}`, theme)] : []),
  ];
  return (
    <Hit onClick={() => sidebar.page(step)}>
      <SpanLine spans={hidden.count > 0 ? spans : []} width={width} background={theme.panel} />
    </Hit>
  );
}

interface EndProps extends PartProps {
  buttons: StatusButton[];
  /** Without it there is only one line. */
  hidden?: Hidden;
}

export function SidebarHeader({ sidebar, width, buttons, hidden, name }: EndProps & { name: string }): ReactNode {
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const add = button(theme.glyphs.add, actionHit(app, 'workspace.new'), hover, theme);
  const right = [...buttonSpans(app, buttons, width, hover, theme), add];
  const spans = spread([windowButton(app, name)], right, width, theme, theme.panel);
  return (
    <Hit flexDirection="column" onWheel={(step) => sidebar.wheel(step)}>
      <SpanLine spans={spans} width={width} background={theme.panel} hover={hover} />
      {hidden && <MoreLine sidebar={sidebar} hidden={hidden} step={-1} width={width} />}
    </Hit>
  );
}

export function SidebarFooter(props: EndProps & { helpKeys: string; status: Span[][] }): ReactNode {
  const { sidebar, width, buttons, hidden, helpKeys, status } = props;
  const app = useApp();
  const theme = useTheme();
  const hover = useHover();
  const toggle = button(theme.glyphs.moreLeft, actionHit(app, 'sidebar.toggle'), hover, theme);
  const within = (room: number): Span[] => [toggle, ...buttonSpans(app, buttons, room, hover, theme)];
  const fullHelp = helpButton(app, helpKeys, hover, theme);
  const isTight = buttons.some(({ shortensHelp }) => shortensHelp) || widthOf([...within(0), fullHelp]) > width;
  const help = isTight && helpKeys ? { ...fullHelp, text: ` ${helpKeys} ` } : fullHelp;
  const spans = spread(within(width - widthOf([toggle, help])), [help], width, theme, theme.panel);
  return (
    <Hit flexDirection="column" onWheel={(step) => sidebar.wheel(step)}>
      {hidden && <MoreLine sidebar={sidebar} hidden={hidden} step={1} width={width} />}
      {status.map((line, index) => (
        <SpanLine key={index} spans={line} width={width} background={theme.panel} />
      ))}
      <SpanLine spans={spans} width={width} background={theme.panel} hover={hover} />
    </Hit>
  );
}

const MENU = ['workspace.new', 'notifications.list', 'sidebar.toggle'];

/** Under the rows, and showing below the last. */
export function SidebarBackground({ sidebar, width, height }: PartProps & Size): ReactNode {
  const app = useApp();
  return (
    <Hit
      onWheel={(step) => sidebar.wheel(step)}
      onClick={() => {}}
      onDoubleClick={() => newWorkspace(app)}
      onRightClick={(at) => openMenu(app, { at, items: MENU.map((id) => actionItem(app, id)) })}
      landing={() => ({ kind: 'newWorkspace' })}
    >
      <Box width={width} height={height} backgroundColor={useTheme().panel} />
    </Hit>
  );
}

function dragEdge({ session }: App, sidebar: SidebarState): Drag {
  const before = session.preferences.sidebarWidth;
  const follow = ({ x }: Point): void =>
    session.setPreferences({ sidebarWidth: sidebarWidth(session.host.size, { sidebarWidth: x + 1 }) });
  const hold = (held: boolean): void => {
    sidebar.isResizing = held;
    session.server.tell('client.hold_sizes', { held });
  };
  hold(true);
  return {
    move: follow,
    drop: (at) => {
      follow(at);
      hold(false);
    },
    cancel: () => {
      session.setPreferences({ sidebarWidth: before });
      hold(false);
    },
  };
}

/** The sidebar's last column. It is dragged to resize it. Where the sidebar has a tint, it is a blank gutter at rest. */
export function SidebarEdge(props: { sidebar: SidebarState; height: number; lit: boolean }): ReactNode {
  const { sidebar, height, lit } = props;
  const app = useApp();
  const theme = useTheme();
  const line = theme.blends ? theme.glyphs.edge : theme.glyphs.divider;
  const corners = { topLeft: '', topRight: '', bottomLeft: '', bottomRight: '' };
  const border = { left: line, right: '', top: '', bottom: '', ...corners };
  return (
    <Hit
      onDrag={() => dragEdge(app, sidebar)}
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
