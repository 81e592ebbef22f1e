import * as z from 'zod';
import { type ErrorCode, ProgramaError } from '../../protocol/errors.ts';
import type { Issue, StandardValidator } from '../exports/types.ts';
import type { ObjectSchema } from './tool.ts';

/** Leaves out what tells an agent nothing, since every listed byte is in its context on every turn. */
function toLeanSchema(schema: z.ZodObject, io: 'input' | 'output'): ObjectSchema {
  const { $schema, ...lean } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ jsonSchema }): void {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
      // A newer server may add fields to its results.
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      delete jsonSchema.propertyNames;
    },
  });
  return lean as ObjectSchema;
}

export const inputSchemaOf = (params: z.ZodObject): ObjectSchema => toLeanSchema(params, 'input');

export const outputSchemaOf = (result: z.ZodObject): ObjectSchema => allowingCuts(toLeanSchema(result, 'output'));

/** Any result may be cut to size, and then says so. */
export function allowingCuts({ additionalProperties, ...schema }: ObjectSchema): ObjectSchema {
  const truncated = { type: 'boolean', description: 'True if the result was cut to size' };
  return { ...schema, properties: { truncated, ...schema.properties } };
}

export function describeIssues(issues: readonly Issue[]): string {
  const faults = issues.map(({ path = [], message }) => {
    const place = path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.');
    return place ? `${place}: ${message}` : message;
  });
  return faults.join('; ');
}

/** The value as the schema reads it, with defaults filled in. */
export async function validate<Value>(
  schema: StandardValidator<Value>,
  value: unknown,
  code: ErrorCode,
): Promise<Value> {
  const result = await schema['~standard'].validate(value);
  if (result.issues) throw new ProgramaError(code, describeIssues(result.issues));
  return result.value;
}
