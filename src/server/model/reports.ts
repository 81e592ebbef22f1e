import type { LogLevel, ProgressView, PullRequestView } from '../../protocol/client-events.ts';
import { type Surface, surfacesByFocus, type Workspace } from './state.ts';

/* What scripts, programs and git have said about a workspace or a surface. Times are Unix seconds. */

export interface Ranked {
  key: string;
  /** Higher comes first. */
  priority: number;
  updatedAt: number;
}

export interface Status extends Ranked {
  value: string;
  icon: string | null;
  color: string | null;
  url: string | null;
  format: 'plain' | 'markdown';
}

export interface MetaBlock extends Ranked {
  markdown: string;
}

export interface LogEntry {
  message: string;
  level: LogLevel;
  source: string | null;
  timestamp: number;
}

export interface Sidebar {
  /** In the order shown. */
  statuses: Status[];
  blocks: MetaBlock[];
  /** Oldest first. */
  log: LogEntry[];
  progress: { value: number; label: string | null } | null;
  /** The status with that key goes when the process ends. */
  pids: { key: string; pid: number }[];
}

export interface Branch {
  branch: string;
  dirty: boolean;
}

export interface PullRequest extends PullRequestView {
  branch: string | null;
}

/** What a script reported wins over what the server found. */
export interface SurfaceReports {
  reportedBranch: Branch | null;
  foundBranch: Branch | null;
  /** Its agent's branch has commits to review. */
  hasCommits?: boolean;
  reportedPullRequest: PullRequest | null;
  foundPullRequest: PullRequest | null;
  /** These two add up. */
  reportedPorts: number[];
  foundPorts: number[];
  /** Set by its program, with OSC 9;4. */
  progress: ProgressView | null;
  /** Another name for its terminal, as a shell inside a container or over SSH knows it. */
  tty: string | null;
}

export const emptySidebar = (): Sidebar => ({ statuses: [], blocks: [], log: [], progress: null, pids: [] });

export function emptyReports(): SurfaceReports {
  return {
    reportedBranch: null,
    foundBranch: null,
    reportedPullRequest: null,
    foundPullRequest: null,
    reportedPorts: [],
    foundPorts: [],
    progress: null,
    tty: null,
  };
}

export function withdrawReports(surface: Surface): void {
  const { foundBranch, hasCommits, foundPullRequest, foundPorts, tty } = surface.reports;
  surface.reports = { ...emptyReports(), foundBranch, hasCommits, foundPullRequest, foundPorts, tty };
}

/** The terminal has moved to another branch, or out of its repository: what was said of the old one no longer holds. */
export function dropOutdatedReports(reports: SurfaceReports, now: Branch | null): void {
  reports.reportedBranch = null;
  if (reports.reportedPullRequest?.branch !== now?.branch) reports.reportedPullRequest = null;
}

export const ttyPath = (name: string): string => (name.startsWith('/') ? name : `/dev/${name}`);

export const branchOf = ({ reports }: Surface): Branch | null => reports.reportedBranch ?? reports.foundBranch;

export function pullRequestOf({ reports }: Surface): PullRequest | null {
  return reports.reportedPullRequest ?? reports.foundPullRequest;
}

export const distinctPorts = (ports: number[]): number[] => [...new Set(ports)].sort((a, b) => a - b);

export function portsOf(surfaces: Surface[]): number[] {
  return distinctPorts(surfaces.flatMap(({ reports }) => [...reports.reportedPorts, ...reports.foundPorts]));
}

/** That of the focused surface, else of the first that has one. */
export function firstIn<Value>(workspace: Workspace, of: (surface: Surface) => Value | null): Value | null {
  return surfacesByFocus(workspace).map(of).find(Boolean) ?? null;
}

export function progressOf(workspace: Workspace): ProgressView | null {
  const { progress } = workspace.sidebar;
  return progress ? { ...progress, state: 'normal' } : firstIn(workspace, ({ reports }) => reports.progress);
}
