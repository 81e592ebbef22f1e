import type { AgentState, HelperState } from '../../../protocol/agents.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Helper, ProgramRecord } from '../../model/agents.ts';
import { newId } from '../../model/create.ts';
import { removeFrom } from '../../model/order.ts';
import type { State, Surface, Workspace } from '../../model/state.ts';
import { allWorkspaces, surfacesOf, workspaceIdsOf } from '../../model/state.ts';
import { appOf, isDialog, nowInSeconds } from './claims.ts';

const MAX_HELPERS = 256;
const FINAL_STATES: readonly HelperState[] = ['completed', 'failed', 'cancelled'];

const RECORD_STATES: Record<AgentState, HelperState> = {
  idle: 'idle',
  working: 'working',
  blocked: 'blocked',
  done: 'completed',
  error: 'failed',
};

export const isFinished = ({ state }: Pick<Helper, 'state'>): boolean => FINAL_STATES.includes(state);

type Given = Partial<Helper> & Pick<Helper, 'source' | 'host' | 'workspaceId'>;

const defined = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

function newHelper(given: Given): Helper {
  const now = nowInSeconds();
  const helper: Helper = {
    id: given.id ?? newId(),
    ...{ parentId: null, ownId: null, session: null, task: null, role: null, summary: null, progress: null },
    ...{ surfaceId: null, parentWorkspaceId: null, startedAt: now, updatedAt: now, endedAt: null },
    state: 'working',
    placement: 'runs_with_parent',
    ...defined(given),
  };
  if (isFinished(helper)) helper.endedAt = helper.updatedAt;
  return helper;
}

export const hasRoomForHelper = ({ helpers }: State): boolean =>
  helpers.length < MAX_HELPERS || helpers.some(isFinished);

export function checkRoomForHelper(state: State): void {
  if (hasRoomForHelper(state)) return;
  throw new ProgramaError('capacity_reached', `${MAX_HELPERS} helpers are running: finish one first`);
}

export function addHelper(state: State, given: Given): Helper {
  const { helpers } = state;
  checkRoomForHelper(state);
  if (helpers.length >= MAX_HELPERS) removeFrom(helpers, helpers.find(isFinished) as Helper);
  const helper = newHelper(given);
  helpers.push(helper);
  return helper;
}

export function updateHelper(helper: Helper, changes: Partial<Helper>): Helper {
  Object.assign(helper, defined(changes), { updatedAt: nowInSeconds() });
  if (isFinished(helper)) helper.endedAt ??= helper.updatedAt;
  return helper;
}

const isHelperRecord = (record: ProgramRecord): boolean => record.id !== '' && !isDialog(record);

function recordAsHelper(workspace: Workspace, { id: surfaceId, agent }: Surface, record: ProgramRecord): Helper {
  const { uuid: id, id: ownId, title: task, message: summary, progress, startedAt, updatedAt } = record;
  const parentId = agent.records.find((other) => other.id && other.id === ownId.replace(/\/?[^/]+$/, ''))?.uuid;
  const host = appOf(agent, record) ?? 'program';
  const fields = { id, parentId, ownId, host, task, summary, progress, surfaceId, startedAt, updatedAt };
  return newHelper({ ...fields, source: 'program', state: RECORD_STATES[record.state], workspaceId: workspace.id });
}

/** The child records of a workspace's terminals, but for those that hooks report too. */
function programHelpers({ helpers }: State, workspace: Workspace): Helper[] {
  return surfacesOf(workspace).flatMap((surface) =>
    surface.agent.records
      .filter(isHelperRecord)
      .filter(({ id }) => !helpers.some(({ ownId, surfaceId }) => ownId === id && surfaceId === surface.id))
      .map((record) => recordAsHelper(workspace, surface, record)),
  );
}

const oldestFirst = (helpers: Helper[]): Helper[] => helpers.toSorted((a, b) => a.startedAt - b.startedAt);

/** From every source, oldest first. */
export function helpersOf(state: State, workspace: Workspace): Helper[] {
  const own = state.helpers.filter(({ workspaceId }) => workspaceId === workspace.id);
  return oldestFirst([...own, ...programHelpers(state, workspace)]);
}

/** Oldest first. */
export function allHelpers(state: State): Helper[] {
  return oldestFirst([
    ...state.helpers,
    ...allWorkspaces(state).flatMap(({ workspace }) => programHelpers(state, workspace)),
  ]);
}

/** Returns how many there were. */
export function clearFinishedHelpers(state: State, workspace: Workspace): number {
  // A spawned helper is its workspace's link to its parent.
  const finished = helpersOf(state, workspace).filter((helper) => isFinished(helper) && !helper.parentWorkspaceId);
  state.helpers = state.helpers.filter((helper) => !finished.includes(helper));
  for (const { agent } of surfacesOf(workspace)) {
    agent.records = agent.records.filter(
      (record) => !isHelperRecord(record) || !isFinished({ state: RECORD_STATES[record.state] }),
    );
  }
  return finished.length;
}

/** A helper moves with its tab, and is cancelled when its tab or workspace closes. */
export function followHelpers(state: State): void {
  if (state.helpers.length === 0) return;
  const homes = workspaceIdsOf(state);
  for (const helper of state.helpers) {
    const { surfaceId, workspaceId } = helper;
    const isClosed = (surfaceId ?? workspaceId) !== null && !homes.has(surfaceId ?? workspaceId);
    helper.workspaceId = homes.get(surfaceId) ?? homes.get(workspaceId) ?? null;
    if (!isClosed) continue;
    helper.surfaceId = null;
    if (!isFinished(helper)) updateHelper(helper, { state: 'cancelled' });
  }
}
