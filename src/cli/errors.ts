import { messageOf, ProgramaError, UsageError } from '../protocol/errors.ts';

export { UsageError };

export type Dialect = 'programa' | 'tmux';

/** Scripts match tmux's error texts whole, so its dialect adds nothing to them. */
export function describeFailure(error: unknown, dialect: Dialect | 'json'): string {
  if (dialect === 'json') {
    const { code = error instanceof UsageError ? 'usage' : 'failed', data } =
      error instanceof ProgramaError ? error : {};
    return JSON.stringify({ error: { code, message: messageOf(error), data } });
  }
  if (dialect === 'tmux') return messageOf(error);
  const isFromServer = error instanceof ProgramaError && error.code !== 'transport_error';
  return `Error: ${isFromServer ? `${error.code}: ` : ''}${messageOf(error)}`;
}
