import type { EffectOf, MethodName, ParsedParamsOf, ResultOf } from '../../../protocol/methods/index.ts';
import type { Finder } from '../../model/find.ts';
import type { Focus } from '../../model/focus.ts';
import type { State } from '../../model/state.ts';
import type { Core } from '../core.ts';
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
