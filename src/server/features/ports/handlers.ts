import { setTimeout as sleep } from 'node:timers/promises';
import { errnoOf, ProgramaError } from '../../../protocol/errors.ts';
import type { LeftRunning, WorkspacePorts } from '../../../protocol/methods/ports.ts';
import { pageOf } from '../../../protocol/paging.ts';
import { pairOf, spotIds } from '../../core/results/ids.ts';
import { findReported, type Handlers } from '../../core/socket/context.ts';
import type { ProcessBackEnd, ProcessRow } from '../../host/process-table.ts';
import { allWorkspaces, surfacesOf, type Workspace, workspaceTitle } from '../../model/state.ts';
import { identityOf } from './owners.ts';
import { type Listener, leftRunning, type Ports } from './ports.ts';

const processOf = ({ row, command, commandLine }: Listener): Pick<LeftRunning, 'pid' | 'command' | 'command_line'> => ({
  pid: row.pid,
  command,
  command_line: commandLine,
});

function portsIn(workspace: Workspace, listeners: Listener[]): WorkspacePorts['ports'] {
  const rows = surfacesOf(workspace).flatMap((surface) =>
    listeners
      .filter(({ origin, leftAt }) => origin.surfaceId === surface.id && !leftAt)
      .flatMap((listener) =>
        listener.ports.map((port) => ({ port, ...processOf(listener), ...pairOf('surface', surface) })),
      ),
  );
  return rows.sort((a, b) => a.port - b.port || a.pid - b.pid);
}

const leftView = (listener: Listener): LeftRunning => ({
  ...processOf(listener),
  ports: listener.ports,
  workspace_title: listener.origin.workspaceTitle,
  closed_at: Math.floor(Number(listener.leftAt) / 1000),
});

const notListed = (pid: number): ProgramaError =>
  new ProgramaError('not_found', `pid ${pid} is not listening on a port from any of programa's terminals`, { pid });

/** The process that has this pid now, provided that it is the one that was last shown under it. */
async function listenerWith(ports: Ports, pid: number): Promise<Listener> {
  const listed = (): Listener | undefined => ports.listeners.find(({ row }) => row.pid === pid);
  const shown = listed();
  await ports.refresh();
  const listener = listed();
  if (!listener || (shown && identityOf(shown.row) !== identityOf(listener.row))) throw notListed(pid);
  return listener;
}

export const portHandlers = (ports: Ports) =>
  ({
    async 'ports.list'({ core }, paging) {
      await ports.refresh();
      const { listeners } = ports;
      const groups = allWorkspaces(core.state).map(({ workspace }) => ({
        workspace,
        ports: portsIn(workspace, listeners),
      }));
      const left = leftRunning(listeners);
      const { items, nextOffset } = pageOf([...groups.flatMap(({ ports }) => ports), ...left], paging);
      const onPage = new Set(items);
      const workspaces = groups.map(({ workspace, ports }) => ({
        id: workspace.id,
        ref: workspace.ref,
        title: workspaceTitle(workspace),
        ports: ports.filter((port) => onPage.has(port)),
      }));
      return {
        workspaces: workspaces.filter(({ ports }) => ports.length > 0),
        left_running: left.filter((listener) => onPage.has(listener)).map(leftView),
        nextOffset,
      };
    },

    async 'ports.stop'({ core }, { pid, dry_run }) {
      if (pid === process.pid) throw new ProgramaError('invalid_params', `pid ${pid} is the programa server`);
      const { log } = core;
      const { row, command, origin, ports: held } = await listenerWith(ports, pid);
      const result = { pid, command, ports: held, signaled: !dry_run };
      if (dry_run) return result;
      if (!(await signalIfSame(ports.machine, row, 'SIGTERM'))) throw notListed(pid);
      log.info('ports', `sent SIGTERM to ${command} (${pid})`);
      ports.noteCommand(origin.surfaceId);
      killAfterGrace(ports.machine, row).then(
        (wasKilled) => {
          if (wasKilled) log.info('ports', `sent SIGKILL to ${command} (${pid})`);
          ports.noteCommand(origin.surfaceId);
        },
        (error: unknown) => log.error('ports', error),
      );
      return result;
    },

    'surface.ports_kick'({ find }, { reason, ...target }) {
      const spot = findReported(find, target);
      if (reason === 'command') ports.noteCommand(spot.surface.id);
      else ports.scanSoon();
      return { ...spotIds(spot), reason };
    },
  }) satisfies Handlers;

const GRACE_MS = 3000;

/** False if the process has ended, whether or not another has its pid by now. */
export async function signalIfSame(machine: ProcessBackEnd, row: ProcessRow, signal: NodeJS.Signals): Promise<boolean> {
  if (!(await machine.table()).find(row)) return false;
  try {
    return process.kill(row.pid, signal);
  } catch (error) {
    if (errnoOf(error) === 'ESRCH') return false;
    throw new ProgramaError('unavailable', `cannot signal pid ${row.pid}: it is another user's process`);
  }
}

export async function killAfterGrace(machine: ProcessBackEnd, row: ProcessRow): Promise<boolean> {
  await sleep(GRACE_MS);
  return signalIfSame(machine, row, 'SIGKILL');
}
