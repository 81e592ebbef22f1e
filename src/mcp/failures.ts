import { ErrorCode as RpcCode } from '@modelcontextprotocol/sdk/types.js';
import { type ErrorCode, type ErrorData, isProgramaError, messageOf, ProgramaError } from '../protocol/errors.ts';
import { capResult } from './size-cap.ts';

const MAX_MESSAGE_LENGTH = 4000;

/** Most messages name only the cause. An agent also needs the way out. */
const NEXT_STEPS: Partial<Record<ErrorCode, string>> = {
  invalid_params: 'Fix the arguments; tool_get shows what a tool takes.',
  not_found: 'Look it up again: system_tree has the current ids.',
  invalid_state: 'Check its state with system_tree or surface_read_text before you try again.',
  limit_reached: 'Close a pane that you opened, or use surface_create or workspace_create.',
  already_exists: 'Use the one that exists, or choose another name.',
  agent_awaiting_approval:
    'Read the dialog with surface_read_text. Leave it to the person, unless they asked you to answer.',
  stale: 'Nothing was typed. Read what it asks now with agent_list.',
  turn_failed: 'The prompt was sent. Read the terminal with surface_read_text before you send it again.',
  input_busy: 'Someone is typing there: try again later, and do not clear their text.',
  branch_checked_out: 'Work in that worktree, or choose another branch.',
  worktree_path_exists: 'Choose another path or branch; worktree_list shows the worktrees.',
  worktree_not_found: 'worktree_list shows the worktrees.',
  worktree_dirty: 'Commit the work, or ask the person before you force it.',
  worktree_busy: 'Wait for the agent to finish, or ask the person before you force it.',
  layout_not_found: 'layout_list shows the layouts.',
  protected: 'The person has protected it, so ask them first.',
  untrusted: 'Only the person may trust it, so ask them. Do not run that command yourself.',
  timeout: 'What you waited for may still happen: read the terminal, or wait again.',
  not_supported: 'tool_search finds what can be done instead.',
  method_not_found: 'The running server is another release; system_capabilities lists its methods.',
  transport_error: 'Start a server with workspace_create or `programa`, or check PROGRAMA_SOCKET_PATH; then try again.',
};

/** A failure whose message gives the way out, where the usual one for its code would mislead. */
export class Refusal extends ProgramaError {}

interface Failure {
  code: ErrorCode;
  /** `<code>: <message>`, and what to do next. */
  text: string;
  data?: ErrorData;
}

export function failureOf(error: unknown): Failure {
  const { code, data } = isProgramaError(error) ? error : { code: 'internal_error' as const, data: undefined };
  const message = messageOf(error).slice(0, MAX_MESSAGE_LENGTH);
  const nextStep = error instanceof Refusal ? undefined : NEXT_STEPS[code];
  const text = nextStep ? `${code}: ${message.replace(/\.$/, '')}. ${nextStep}` : `${code}: ${message}`;
  return { code, text, data: data && capResult(data) };
}

/** The same failure as a JSON-RPC error, for requests whose results cannot carry one. */
export function toRpcError(error: unknown): Error {
  const { code, text, data } = failureOf(error);
  const isCallersFault = code === 'invalid_request' || code === 'invalid_params' || code === 'not_found';
  return Object.assign(new Error(text), {
    code: isCallersFault ? RpcCode.InvalidParams : RpcCode.InternalError,
    data: { ...data, code },
  });
}

/** To stderr, which MCP clients keep as the server's log. Stdout is the protocol's alone. */
export function log(message: string): void {
  process.stderr.write(`programa-mcp: ${message}\n`);
}
