import { messageOf, ProgramaError, UsageError } from '../protocol/errors.ts';

export { UsageError };

export type Dialect = 'programa' | 'tmux';

/** Scripts match tmux's error texts whole, so its dialect adds nothing to them. */
export function describeFailure(error: unknown, dialect: Dialect): string {
  if (dialect === 'tmux') return messageOf(error);
  const isFromServer = error instanceof ProgramaError && error.code !== 'transport_error';
  return `Error: ${isFromServer ? `${error.code}: ` : ''}${messageOf(error)}`;
}
