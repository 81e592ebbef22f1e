import * as z from 'zod';
import type { SettingKey } from '../settings.ts';

/** Sets a tool's MCP annotations. Only a `focus` method is given the power to move focus. */
export type Effect = 'read' | 'write' | 'destructive' | 'focus';

export interface ToolPolicy {
  /** In the default `tools/list`, as `focus` methods always are. Other tools are found through the catalog. */
  listed?: boolean;
  /**
   * `explicit`: an agent must name the target, which is the default for a destructive method.
   * `own`: it defaults to the agent's own pane. `optional`: as on the socket, which is the default for the rest.
   */
  target?: 'explicit' | 'own' | 'optional';
  /** With no server running, the tool starts one. */
  startsServer?: boolean;
  /** The tool refuses until the person has turned this setting on. */
  needsSetting?: SettingKey;
}

/** Fields that make new schemas go in a function, so that a starting server does not pay for those of every method. */
type Fields<Shape> = Shape | (() => Shape);

const objectOf = <Shape extends z.ZodRawShape>(fields?: Fields<Shape>): z.ZodObject<Shape> =>
  z.object(typeof fields === 'function' ? fields() : (fields ?? ({} as Shape)));

interface Declaration<Name extends string, Params extends z.ZodRawShape, Result extends z.ZodRawShape> {
  name: Name;
  description: string;
  effect: Effect;
  params?: Fields<Params>;
  result?: Fields<Result>;
  /** Other spellings of params: alias → name. */
  aliases?: Record<string, string>;
  /** False when a public method has no MCP tool. An internal one never has. */
  tool?: ToolPolicy | false;
  /** It changes nothing of the layout, so no terminal has to be looked at afterwards. */
  displayOnly?: boolean;
  /** Success gets no reply: for the traffic of attached clients. */
  oneWay?: boolean;
}

export interface Method<
  Name extends string = string,
  Params extends z.ZodRawShape = z.ZodRawShape,
  Result extends z.ZodRawShape = z.ZodRawShape,
> extends Omit<Declaration<Name, Params, Result>, 'params' | 'result'> {
  params: z.ZodObject<Params>;
  result: z.ZodObject<Result>;
}

/** Declares a method once. Validation, the typed client, the MCP tool and the reference derive from it. */
export function defineMethod<
  const Name extends string,
  const OwnEffect extends Effect,
  Params extends z.ZodRawShape = Record<never, never>,
  Result extends z.ZodRawShape = Record<never, never>,
>(
  declaration: Declaration<Name, Params, Result> & { effect: OwnEffect },
): Method<Name, Params, Result> & { effect: OwnEffect } {
  let params: z.ZodObject<Params> | undefined;
  let result: z.ZodObject<Result> | undefined;
  return {
    ...declaration,
    get params() {
      params ??= objectOf(declaration.params);
      return params;
    },
    get result() {
      result ??= objectOf(declaration.result);
      return result;
    },
  };
}

/** Ends the description of a focus method whose target may lie in a window that nobody is looking at. */
export const STAYS_IN_WINDOW = 'A person in another window stays there, until you focus the window too.';
