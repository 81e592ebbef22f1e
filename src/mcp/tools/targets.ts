import * as z from 'zod';
import type { JsonObject } from '../../base/files/json-value.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import type { Method } from '../../protocol/methods/define.ts';
import type { Place } from '../../protocol/methods/shapes.ts';
import type { OwnPane } from '../own-pane.ts';

/** How a tool differs from its method in choosing what to act on. */
export interface TargetRule {
  /** The method's params, changed to say what an agent must give. */
  params: Record<string, z.core.$ZodType>;
  /** For the end of the tool's description. */
  note?: string;
  apply(args: JsonObject, findOwnPane: () => Promise<OwnPane>): Promise<JsonObject> | JsonObject;
}

/** From the narrowest kind of target to the widest. */
const TARGET_LEVELS = [['surface_id', 'pane_id'], ['workspace_id'], ['window_id']];

/** The params that the agent's own place can fill, and the field that fills each. */
const OWN_FIELDS: Record<string, keyof Place> = {
  surface_id: 'surface_id',
  pane_id: 'pane_id',
  workspace_id: 'workspace_id',
  parent_workspace_id: 'workspace_id',
  window_id: 'window_id',
};

const isGiven = (args: JsonObject, name: string): boolean =>
  name in args || (name === 'surface_id' && 'tab_id' in args);

export function targetRuleOf({ tool, effect, params }: Method): TargetRule {
  const policy = (tool ? tool.target : undefined) ?? (effect === 'destructive' ? 'explicit' : 'optional');
  if (policy === 'own') return ownTarget(params.shape);
  // A wider target would leave the choice to wherever the person's focus happens to be.
  const narrowest = TARGET_LEVELS.map((level) => level.filter((name) => name in params.shape)).find(
    (names) => names.length > 0,
  );
  if (policy === 'explicit' && narrowest) return explicitTarget(params.shape, narrowest);
  return { params: params.shape, apply: (args) => args };
}

function explicitTarget(shape: z.ZodRawShape, names: string[]): TargetRule {
  const choice = names.join(' or ');
  const isOnlyChoice = names.length === 1;
  return {
    params: mapParams(shape, (name, schema) => (isOnlyChoice && name === choice ? z.nonoptional(schema) : schema)),
    note: isOnlyChoice ? undefined : `Needs ${choice}.`,
    apply(args): JsonObject {
      if (names.some((name) => isGiven(args, name))) return args;
      throw new ProgramaError('invalid_params', `give ${choice}: this tool never guesses its target from the focus`);
    },
  };
}

function ownTarget(shape: z.ZodRawShape): TargetRule {
  const required = Object.entries(OWN_FIELDS).filter(([name]) => {
    const schema = shape[name];
    return schema && !z.safeParse(schema, undefined).success;
  });
  return {
    params: mapParams(shape, (name, schema) => (name in OWN_FIELDS ? z.optional(schema) : schema)),
    note: `Defaults to your own ${TARGET_LEVELS[0]?.some((name) => name in shape) ? 'pane' : 'workspace'}.`,
    async apply(args, findOwnPane): Promise<JsonObject> {
      if (Object.keys(OWN_FIELDS).some((name) => isGiven(args, name))) return args;
      const own = await findOwnPane();
      if (own === 'closed')
        throw new ProgramaError('not_found', 'the pane that you ran in has closed, so name a target');
      if (own === 'outside') return args;
      // Every method routes by `surface_id`, declared or not.
      return {
        ...args,
        surface_id: own.surface_id,
        ...Object.fromEntries(required.map(([to, from]) => [to, own[from]])),
      };
    },
  };
}

function mapParams(
  shape: z.ZodRawShape,
  change: (name: string, schema: z.core.$ZodType) => z.core.$ZodType,
): TargetRule['params'] {
  return Object.fromEntries(Object.entries(shape).map(([name, schema]) => [name, change(name, schema)]));
}
