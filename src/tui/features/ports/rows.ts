import type { ResultOf } from '../../../protocol/methods/index.ts';
import { elapsedSince } from '../../core/components/elapsed.ts';
import { gap, type Span, spread } from '../../core/components/spans.ts';
import type { InkColor, Theme } from '../../core/theme.ts';

export interface PortRow {
  id: string;
  /** Null for a process that an agent left behind, which need not listen. */
  port: number | null;
  pid: number;
  command: string;
  commandLine: string;
  workspaceTitle: string;
  /** It has one of these two. */
  surfaceId?: string;
  closedAt?: number;
}

/** A blank one parts two groups. */
interface Heading {
  heading: string;
  note?: string;
}

export type Line = PortRow | Heading;

export const isPortRow = (line: Line | undefined): line is PortRow => line !== undefined && 'port' in line;

export function linesOf({ workspaces, left_running }: ResultOf<'ports.list'>): Line[] {
  const rowOf = (
    port: number | null,
    of: { pid: number; command: string; command_line: string },
    title: string,
  ): PortRow => ({
    id: `${of.pid}:${port}`,
    port,
    pid: of.pid,
    command: of.command,
    commandLine: of.command_line,
    workspaceTitle: title,
  });
  const groups: Line[][] = workspaces.map(({ title, ports }) => [
    { heading: title },
    ...ports.map((entry) => ({ ...rowOf(entry.port, entry, title), surfaceId: entry.surface_id })),
  ]);
  const left = left_running.flatMap((entry) =>
    (entry.ports.length > 0 ? entry.ports : [null]).map((port) => ({
      ...rowOf(port, entry, entry.workspace_title),
      closedAt: entry.closed_at,
    })),
  );
  if (left.length > 0) groups.push([{ heading: 'Left running', note: 'their terminal or agent has gone' }, ...left]);
  return groups.flatMap((group, index) => (index > 0 ? [{ heading: '' }, ...group] : group));
}

function detailOf({ commandLine, workspaceTitle, closedAt }: PortRow, theme: Theme): string {
  if (closedAt === undefined) return commandLine.split(' ').slice(1).join(' ');
  return `from ${workspaceTitle} ${theme.glyphs.separator} ${elapsedSince(closedAt)}`;
}

export function spansOf(line: Line, width: number, theme: Theme, background: InkColor): Span[] {
  const { muted, accent, warning } = theme;
  if (!isPortRow(line)) {
    const { heading, note } = line;
    const title = { text: ` ${heading}`, bold: true, color: note ? warning : undefined };
    return spread(
      [title, { text: note && width >= 48 ? `  ${note}` : '', color: muted }],
      [],
      width,
      theme,
      background,
    );
  }
  const left = [
    gap(width >= 30 ? 3 : 0),
    { text: (line.port ? `:${line.port}` : '').padEnd(8), color: accent },
    { text: line.command },
    { text: `  ${detailOf(line, theme)}`, color: muted },
  ];
  return spread(left, width >= 30 ? [{ text: `  pid ${line.pid} `, color: muted }] : [], width, theme, background);
}

export const portUrl = (port: number): string => `http://localhost:${port}`;
