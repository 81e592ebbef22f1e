import { pairOf, type SpotIds, spotIds } from '../../core/results/ids.ts';
import { type Context, findReported, type Handlers } from '../../core/socket/context.ts';
import { asTerminal, type Target } from '../../model/find.ts';
import { distinctPorts, ttyPath } from '../../model/reports.ts';
import { type Surface, surfacesOf } from '../../model/state.ts';
import type { Branches } from '../branches/watch.ts';

const MAX_LABEL_CHARACTERS = 16;

const SHELL_STATES = {
  prompt: 'promptIdle',
  idle: 'promptIdle',
  running: 'commandRunning',
  busy: 'commandRunning',
  command: 'commandRunning',
  unknown: 'unknown',
  clear: 'unknown',
} as const;

function onSurface<Params extends Target, Result>(
  act: (surface: Surface, params: Params, context: Context) => Result,
): (context: Context, params: Params) => Result & SpotIds {
  return (context, params) => {
    const spot = findReported(context.find, params);
    return { ...spotIds(spot), ...act(spot.surface, params, context) };
  };
}

export const reportHandlers = (branches: Branches) =>
  ({
    'surface.report_tty': onSurface(({ reports }, { tty_name }) => {
      reports.tty = ttyPath(tty_name);
      return { tty_name };
    }),

    'surface.report_pwd': onSurface((surface, { path }, { core }) => {
      const terminal = core.terminals.of(asTerminal(surface));
      terminal.shell.reportDirectory(path);
      branches.watchOf(terminal).check();
      return { path };
    }),

    'surface.report_shell_state': onSurface((surface, { state }, { core }) => {
      const { shell } = core.terminals.of(asTerminal(surface));
      if (shell.state === SHELL_STATES[state]) return { state, deduped: true };
      shell.reportState(SHELL_STATES[state]);
      return { state };
    }),

    'surface.report_git_branch': onSurface(({ reports }, { branch, dirty }) => {
      reports.reportedBranch = { branch, dirty };
      return reports.reportedBranch;
    }),

    'surface.clear_git_branch': onSurface(({ reports }) => {
      reports.reportedBranch = null;
      return {};
    }),

    'surface.report_pr': onSurface(({ reports }, { number, url, state, label, branch = null, checks = null }) => {
      const shortLabel = [...label].slice(0, MAX_LABEL_CHARACTERS).join('');
      reports.reportedPullRequest = { number, label: shortLabel, url, state, branch, checks };
      return reports.reportedPullRequest;
    }),

    'surface.clear_pr': onSurface(({ reports }) => {
      reports.reportedPullRequest = null;
      return {};
    }),

    'surface.report_ports': onSurface((surface, { ports }) => {
      surface.reports.reportedPorts = ports;
      return { ports: distinctPorts(ports) };
    }),

    'surface.clear_ports': ({ find }, target) => {
      const { workspace, surface } = findReported(find, target);
      for (const { reports } of target.surface_id ? [surface] : surfacesOf(workspace)) reports.reportedPorts = [];
      const ids = target.surface_id ? pairOf('surface', surface) : { surface_id: null, surface_ref: null };
      return { ...pairOf('workspace', workspace), ...ids };
    },
  }) satisfies Handlers;
