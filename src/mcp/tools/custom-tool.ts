import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import * as z from 'zod';
import { isJsonObject, type JsonObject } from '../../base/files/json-value.ts';
import { messageOf, ProgramaError } from '../../protocol/errors.ts';
import { publicMethods } from '../../protocol/methods/index.ts';
import type { Connection } from '../connection.ts';
import type { Client, StandardSchema, StandardValidator, ToolDefinition } from '../exports/types.ts';
import { allowingCuts, describeIssues, validate } from './schemas.ts';
import { FOCUS_PREFIX, type ObjectSchema, type Tool } from './tool.ts';

const definitionSchema = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, "_" or "-"'),
  description: z.string().trim().min(1),
  inputSchema: z.unknown(),
  outputSchema: z.unknown().optional(),
  exposure: z.enum(['static', 'discoverable']).optional(),
  effect: z.enum(['read', 'write', 'destructive']).optional(),
  autoRegister: z.boolean().optional(),
  execute: z.custom((value) => typeof value === 'function', 'must be a function'),
});

/** A client refuses the whole tool list over one schema that is not of this form. */
const objectSchema = z.looseObject({
  type: z.literal('object'),
  properties: z.record(z.string(), z.looseObject({})).optional(),
  required: z.array(z.string()).optional(),
});

/** Checks a user's definition, which may come from plain JavaScript, and makes a tool of it. */
export function customTool(candidate: unknown, connection: Connection): Tool {
  const { error } = definitionSchema.safeParse(candidate);
  if (error) throw new ProgramaError('invalid_params', `not a tool: ${describeIssues(error.issues)}`);
  const definition = candidate as ToolDefinition<unknown>;
  const { name, description } = definition;
  const effect = name.startsWith(FOCUS_PREFIX) ? 'focus' : (definition.effect ?? 'destructive');
  const input = readSchema(definition.inputSchema, 'input');
  const output = readSchema(definition.outputSchema ?? { type: 'object' }, 'output');

  return {
    name,
    description,
    effect,
    group: 'custom',
    listed: definition.exposure === 'static' || effect === 'focus',
    schemas: () => ({ inputSchema: input.json, outputSchema: allowingCuts(output.json) }),
    async run(args, signal): Promise<JsonObject> {
      const checked = await validate(input.validator, args, 'invalid_params');
      const value = await definition.execute(checked, clientFor({ name, effect }, connection, signal), { signal });
      const result = isJsonObject(value) ? value : { result: value };
      // As the client will see it: with no dates or undefined fields.
      return (await validate(output.validator, JSON.parse(JSON.stringify(result)), 'internal_error')) as JsonObject;
    },
  };
}

function readSchema(
  schema: unknown,
  io: 'input' | 'output',
): { json: ObjectSchema; validator: StandardValidator<unknown> } {
  try {
    const standard = (schema as Partial<StandardSchema<unknown>> | undefined)?.['~standard'];
    if (standard && !standard.jsonSchema) throw new Error('its library cannot write JSON Schema (zod can from 4.2)');
    const { data, error } = objectSchema.safeParse(standard?.jsonSchema[io]({ target: 'draft-2020-12' }) ?? schema);
    if (error) throw new Error(describeIssues(error.issues));
    const { $schema, ...json } = data;
    // Compiled in either case, since clients do that too.
    const fromJson = jsonValidator(json, io === 'input' ? 'arguments' : 'result');
    return { json, validator: standard ? { '~standard': standard } : fromJson };
  } catch (error) {
    throw new ProgramaError('invalid_params', `${io}Schema must describe an object: ${messageOf(error)}`);
  }
}

function jsonValidator(schema: ObjectSchema, subject: string): StandardValidator<unknown> {
  const check = new AjvJsonSchemaValidator().getValidator(schema);
  return {
    '~standard': {
      validate(value) {
        const { errorMessage } = check(value);
        return errorMessage ? { issues: [{ message: errorMessage.replace(/(?<=^|, )data/g, subject) }] } : { value };
      },
    },
  };
}

/** Connects on first use, is cancelled with the call, and keeps the tool to what its name and annotations promise. */
function clientFor(
  { name, effect }: Pick<Tool, 'name' | 'effect'>,
  connection: Connection,
  signal: AbortSignal,
): Client {
  return {
    async call(method, params, options) {
      const needed = publicMethods.find((each) => each.name === method)?.effect;
      if (!needed) throw new ProgramaError('method_not_found', `${name} called ${method}, which is no public method`);
      if (method === 'task.trust') {
        throw new ProgramaError('not_supported', `${name} may not call ${method}: only the person trusts a repository`);
      }
      if (needed === 'focus' && effect !== 'focus') {
        throw new ProgramaError('not_supported', `${name} may not call ${method}: only a focus_ tool moves focus`);
      }
      if (needed !== 'read' && effect === 'read') {
        throw new ProgramaError('not_supported', `${name} may not call ${method}: its effect is "read"`);
      }
      return connection.request({ name: method, effect: needed }, params, {
        signal: options?.signal ? AbortSignal.any([signal, options.signal]) : signal,
      }) as never;
    },
  };
}
