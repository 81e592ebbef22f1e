import { abbreviateHome } from '../../../base/paths.ts';
import type {
  LocationView,
  MetaBlockView,
  PullRequestView,
  StatusView,
  WorkspaceView,
} from '../../../protocol/client-events.ts';
import { branchOf, type MetaBlock, portsOf, pullRequestOf, type Status } from '../../model/reports.ts';
import type { Notification, Surface, Workspace } from '../../model/state.ts';
import { isTerminal, progressOf, surfacesByFocus, workspaceTitle } from '../../model/state.ts';
import type { Hub } from '../hub.ts';
import { cut, maybeLine, oneLine, ROW_LENGTH } from '../results/one-line.ts';

/* Sidebar rows. Only what a row can show goes to clients, so that a huge value costs them nothing. */

const SHOWN = { statuses: 8, blocks: 3, blockLines: 6, locations: 4, pullRequests: 4, ports: 12, iconLength: 32 };

export function directoryView(path: string): string {
  const short = abbreviateHome(path);
  // The end of a path says the most.
  return oneLine(short.length > ROW_LENGTH ? `…${short.slice(1 - ROW_LENGTH)}` : short);
}

/** An agent's logo and state are shown beside its title, so its own spinner would only have both drawn again and again. */
export const steadyTitle = (title: string, surfaces: Surface[]): string =>
  surfaces.some(({ agent }) => agent.status) ? title.replace(/^[\u2800-\u28ff◐◑◒◓·✢✳✶✻✽] +(?=\S)/, '') : title;

function statusView({ key, value, icon, color, url, format }: Status): StatusView {
  return { key: oneLine(key), value: oneLine(value), icon: maybeLine(icon, SHOWN.iconLength), color, url, format };
}

function blockView({ key, markdown }: MetaBlock): MetaBlockView {
  const lines = cut(markdown, SHOWN.blockLines * ROW_LENGTH).match(/^.*\S.*$/gm) ?? [];
  return { key: oneLine(key), lines: lines.slice(0, SHOWN.blockLines).map((line) => oneLine(line)) };
}

function locationViews(surfaces: Surface[]): LocationView[] {
  const distinct: Surface[] = [];
  const isSame = (surface: Surface, other: Surface): boolean =>
    other.directory === surface.directory && branchOf(other)?.branch === branchOf(surface)?.branch;
  for (const surface of surfaces) {
    if (!distinct.some((other) => isSame(surface, other)) && distinct.push(surface) === SHOWN.locations) break;
  }
  return distinct.map((surface) => {
    const { branch = null, dirty = false } = branchOf(surface) ?? {};
    const committer = surfaces.find((other) => other.reports.hasCommits && isSame(surface, other));
    const place = { directory: directoryView(surface.directory), branch: maybeLine(branch) };
    return { ...place, dirty, hasCommits: committer && true, surfaceId: (committer ?? surface).id };
  });
}

function pullRequestViews(surfaces: Surface[]): PullRequestView[] {
  const views: PullRequestView[] = [];
  for (const surface of surfaces) {
    const request = pullRequestOf(surface);
    if (!request || views.some(({ url }) => url === request.url)) continue;
    const { number, label, url, state, checks } = request;
    if (views.push({ number, label: oneLine(label), url, state, checks }) === SHOWN.pullRequests) break;
  }
  return views;
}

interface Inbox {
  /** Of those that still stand. */
  latest: Notification;
  unreadCount: number;
  unseenFinish?: boolean;
}

function rowView(core: Hub, workspace: Workspace, depth: number, inbox: Inbox | undefined): WorkspaceView {
  const { id, number, color, pinned, parentId, folded, sidebar } = workspace;
  const { latest, unreadCount = 0, unseenFinish } = inbox ?? {};
  const surfaces = surfacesByFocus(workspace);
  const locations = locationViews(surfaces.filter(isTerminal));
  const statuses = sidebar.statuses.slice(0, SHOWN.statuses).map(statusView);
  const blocks = sidebar.blocks.slice(0, SHOWN.blocks).map(blockView);
  const progress = progressOf(workspace);
  const log = sidebar.log.at(-1);
  const changedAt = latest?.createdAt ?? log?.timestamp;
  return core.fields.row.complete(workspace, {
    id,
    number,
    title: oneLine(workspace.customTitle ?? steadyTitle(workspaceTitle(workspace), surfaces)),
    description: maybeLine(workspace.description),
    color,
    pinned,
    unread: unreadCount > 0 || workspace.unread || surfaces.some(({ unread }) => unread),
    tabCount: surfaces.length,
    parentId,
    depth,
    folded,
    worktreePath: workspace.worktreePath,
    unreadCount,
    unseenFinish,
    notification: latest ? oneLine(latest.body) || oneLine(latest.subtitle) || oneLine(latest.title) : null,
    log: log ? { message: oneLine(log.message), level: log.level, source: maybeLine(log.source) } : null,
    statusChangedAt: changedAt === undefined ? null : Math.floor(changedAt),
    statuses,
    blocks,
    moreEntries: sidebar.statuses.length - statuses.length + sidebar.blocks.length - blocks.length,
    progress: progress && { ...progress, label: maybeLine(progress.label) },
    locations,
    pullRequests: pullRequestViews(surfaces),
    ports: portsOf(surfaces).slice(0, SHOWN.ports),
  });
}

export function rowViews(core: Hub, workspaces: Workspace[]): WorkspaceView[] {
  const inboxes = new Map<string, Inbox>();
  for (const notification of core.state.notifications) {
    if (notification.isAnswered) continue;
    const inbox: Inbox = inboxes.get(notification.workspaceId) ?? { latest: notification, unreadCount: 0 };
    if (!notification.isRead) inbox.unreadCount++;
    if (!notification.isRead && notification.isFinish) inbox.unseenFinish = true;
    inboxes.set(notification.workspaceId, inbox);
  }
  const depths = new Map<string | null, number>();
  return workspaces.map((workspace) => {
    const depth = (depths.get(workspace.parentId) ?? -1) + 1;
    depths.set(workspace.id, depth);
    return rowView(core, workspace, depth, inboxes.get(workspace.id));
  });
}
