import type { LogLevel, ProgressView, PullRequestView } from '../../protocol/client-events.ts';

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

interface Reporting {
  reports: SurfaceReports;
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

export function withdrawReports(surface: Reporting): void {
  const { foundBranch, hasCommits, foundPullRequest, foundPorts, tty } = surface.reports;
  surface.reports = { ...emptyReports(), foundBranch, hasCommits, foundPullRequest, foundPorts, tty };
}

/** The terminal has moved to another branch, or out of its repository: what was said of the old one no longer holds. */
export function dropOutdatedReports(reports: SurfaceReports, now: Branch | null): void {
  reports.reportedBranch = null;
  if (reports.reportedPullRequest?.branch !== now?.branch) reports.reportedPullRequest = null;
}

export const ttyPath = (name: string): string => (name.startsWith('/') ? name : `/dev/${name}`);

export const branchOf = ({ reports }: Reporting): Branch | null => reports.reportedBranch ?? reports.foundBranch;

export function pullRequestOf({ reports }: Reporting): PullRequest | null {
  return reports.reportedPullRequest ?? reports.foundPullRequest;
}

export const distinctPorts = (ports: number[]): number[] => [...new Set(ports)].sort((a, b) => a - b);

export function portsOf(surfaces: Reporting[]): number[] {
  return distinctPorts(surfaces.flatMap(({ reports }) => [...reports.reportedPorts, ...reports.foundPorts]));
}
