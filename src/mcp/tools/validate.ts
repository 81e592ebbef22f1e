import { type ErrorCode, ProgramaError } from '../../protocol/errors.ts';
import type { Issue, StandardValidator } from '../exports/types.ts';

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
