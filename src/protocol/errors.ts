export type ErrorCode =
  | 'invalid_utf8'
  | 'parse_error'
  | 'invalid_request'
  | 'method_not_found'
  | 'invalid_params'
  | 'not_found'
  | 'permission_denied'
  | 'invalid_state'
  | 'not_supported'
  | 'limit_reached'
  | 'already_exists'
  | 'invalid_name'
  | 'no_active_workspace'
  | 'protected'
  | 'untrusted'
  | 'not_a_git_repo'
  | 'git_command_failed'
  | 'branch_checked_out'
  | 'worktree_path_exists'
  | 'worktree_not_found'
  | 'worktree_dirty'
  | 'worktree_busy'
  | 'layout_not_found'
  | 'repository_mismatch'
  | 'parent_changed'
  | 'conflict'
  | 'check_failed'
  | 'stale'
  | 'capacity_reached'
  | 'input_busy'
  | 'agent_awaiting_approval'
  | 'turn_failed'
  | 'stale'
  | 'timeout'
  | 'cancelled'
  | 'version_mismatch'
  | 'unavailable'
  | 'internal_error'
  | 'transport_error';

export type ErrorData = Record<string, unknown>;

/** A failure that crosses the socket with its code intact. */
export class ProgramaError extends Error {
  override readonly name = 'ProgramaError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly data?: ErrorData,
  ) {
    super(message);
  }
}

/** The command line itself is wrong. */
export class UsageError extends Error {}

export const cancelledError = (): ProgramaError => new ProgramaError('cancelled', 'the request was cancelled');

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a failed system call. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** By name and not by class, since each bundle, and each copy of the package, has a `ProgramaError` of its own. */
export const isProgramaError = (error: unknown): error is ProgramaError =>
  error instanceof Error && error.name === 'ProgramaError';

export const hasCode = <Code extends ErrorCode>(error: unknown, code: Code): error is ProgramaError & { code: Code } =>
  isProgramaError(error) && error.code === code;
