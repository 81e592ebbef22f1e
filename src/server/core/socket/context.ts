import { ProgramaError } from '../../../protocol/errors.ts';
import type { EffectOf, MethodName, ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { Finder, Target } from '../../model/find.ts';
import type { Focus } from '../../model/focus.ts';
import type { Spot, State } from '../../model/state.ts';
import type { Core } from '../core.ts';
import { surfaceIds } from '../results/ids.ts';
import type { Terminal } from '../terminals/terminal.ts';
import type { Connection } from './connection.ts';

export interface Context {
  core: Core;
  state: State;
  find: Finder;
  connection: Connection;
  /** Aborts when the caller cancels or goes away. */
  readonly signal: AbortSignal;
}

/** What a method with the effect `focus` gets. No other handler can move focus. */
export interface FocusContext extends Context {
  focus: Focus;
}

export type Handler<Name extends MethodName> = (
  context: EffectOf<Name> extends 'focus' ? FocusContext : Context,
  params: ParsedParamsOf<Name>,
) => ResultOf<Name> | Promise<ResultOf<Name>>;

export type Handlers = { [Name in MethodName]?: Handler<Name> };

type Merged<Tables> = Tables extends [infer First, ...infer Rest] ? First & Merged<Rest> : unknown;

/** Throws if a method has two handlers. */
export function mergeHandlers<Tables extends Handlers[]>(...tables: Tables): Merged<Tables> {
  const names = tables.flatMap(Object.keys);
  if (new Set(names).size < names.length) {
    throw new Error(`${names.find((name, index) => names.indexOf(name) < index)} has two handlers`);
  }
  return Object.assign({}, ...tables);
}

export function findTerminal(
  { core, find }: Context,
  target: Target,
): { terminal: Terminal; ids: ReturnType<typeof surfaceIds> } {
  const spot = find.terminal(target);
  return { terminal: core.terminals.of(spot.surface), ids: surfaceIds(spot) };
}

/** A report never falls back on what has focus: it would land in whatever row the person happens to look at. */
export function findReported(find: Finder, target: Target): Spot {
  if (target.workspace_id || target.surface_id) return find.surface(target);
  throw new ProgramaError('invalid_params', 'workspace_id or surface_id is required');
}
