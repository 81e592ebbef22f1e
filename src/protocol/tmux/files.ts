import { errnoOf } from '../errors.ts';

/** What the server sends to a caller of `tmux.run`. Files are the caller's to open, as `/dev/fd/63` shows. */
export type CallerEvent =
  | { event: 'tmux.print'; text: string; isError: boolean }
  /** These two wait for `tmux.answer`. `-` is stdin. A script may be in any encoding that editors save. */
  | { event: 'tmux.read'; path: string; isScript: boolean }
  | { event: 'tmux.write'; path: string; text: string; append: boolean };

const REASONS: Record<string, string> = {
  EACCES: 'Permission denied',
  EISDIR: 'Is a directory',
  ENOENT: 'No such file or directory',
  ENOSPC: 'No space left on device',
  ENOTDIR: 'Not a directory',
};

/** In tmux's words. */
export function fileError(error: unknown, path: string): unknown {
  const reason = REASONS[errnoOf(error) ?? ''];
  return reason ? new Error(`${reason}: ${path}`) : error;
}
