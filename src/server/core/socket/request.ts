import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { isJsonObject, type JsonObject } from '../../../base/files/json-value.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { RequestId } from '../../../protocol/frames.ts';
import type { Method } from '../../../protocol/methods/define.ts';
import { routing } from '../../../protocol/methods/params.ts';
import { checkRequestLimits } from '../../../protocol/request-limits.ts';
import { plainWords } from '../../../protocol/wording/plain-words.ts';

/** Undefined for a blank line. */
export function parseFrame(line: Buffer): JsonObject | undefined {
  checkRequestLimits(line);
  if (!isUtf8(line)) throw new ProgramaError('invalid_utf8', 'the request is not valid UTF-8');
  // Trimming also drops a BOM.
  const text = line.toString().trim();
  if (text === '') return undefined;
  let frame: unknown;
  try {
    frame = JSON.parse(text);
  } catch (error) {
    throw new ProgramaError('parse_error', `the request is not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(frame)) throw new ProgramaError('invalid_request', 'a request must be a JSON object');
  return frame;
}

export const idOf = ({ id }: JsonObject): RequestId => (typeof id === 'string' || typeof id === 'number' ? id : null);

export function callOf({ method, params }: JsonObject): { name: string; params: JsonObject } {
  if (typeof method !== 'string' || method === '')
    throw new ProgramaError('invalid_request', 'the request has no method');
  const given = params ?? {};
  if (!isJsonObject(given)) throw new ProgramaError('invalid_request', 'params must be an object');
  return { name: method, params: given };
}

const BOOLEANS = new Map<string, boolean>([
  ...['1', 'true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['0', 'false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Shell scripts have only strings, so numbers and booleans may come as those. */
function coerce(value: unknown, schema: z.core.$ZodType): unknown {
  const definition = schema._zod.def;
  if ('innerType' in definition) return coerce(value, definition.innerType as z.core.$ZodType);
  if (definition.type === 'number' && typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  if (definition.type === 'boolean' && typeof value !== 'object')
    return BOOLEANS.get(String(value).toLowerCase()) ?? value;
  if (definition.type === 'array' && Array.isArray(value)) {
    return value.map((item) => coerce(item, (definition as z.core.$ZodArrayDef).element));
  }
  return value;
}

const schemas = new Map<Method, z.ZodObject>();

function schemaOf(method: Method): z.ZodObject {
  const schema = schemas.get(method) ?? z.object({ ...routing, ...method.params.shape });
  schemas.set(method, schema);
  return schema;
}

/** The params under their own names, in their own types, with defaults. */
export function parseParams(method: Method, given: JsonObject): JsonObject {
  const schema = schemaOf(method);
  const { shape } = schema;
  const params: JsonObject = {};
  for (const key in given) {
    const alias = method.aliases && Object.hasOwn(method.aliases, key) ? method.aliases[key] : undefined;
    const name = alias ?? (key === 'tab_id' ? 'surface_id' : key);
    const value = given[key];
    if (value === null) continue;
    if (!Object.hasOwn(shape, name)) {
      if (name === 'focus') continue;
      const known = Object.keys(shape).join(', ');
      throw new ProgramaError('invalid_params', `${method.name} has no param "${key.slice(0, 80)}". It takes ${known}`);
    }
    if (name in params && params[name] !== value) {
      throw new ProgramaError('invalid_params', `${name} is given twice, under two names`);
    }
    params[name] = coerce(value, shape[name]);
  }
  const parsed = schema.safeParse(params, { error: plainWords });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 5).map(({ path, message }) => {
    const name = path.join('.');
    return params[path[0] as string] === undefined ? `${name} is required` : `${name}: ${message}`;
  });
  throw new ProgramaError('invalid_params', faults.join('; '));
}
