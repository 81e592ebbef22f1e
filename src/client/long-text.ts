import { MAX_PASTE_BYTES, pasteTooLongError } from '../protocol/request-limits.ts';
import type { SocketClient } from './client.ts';

/** However JSON escapes them, this many characters fit in a request. */
const PIECE_LENGTH = 1024 * 1024;

/** Sends ahead what would not fit in one `surface.paste` or `buffer.set`, and returns the rest, for that call. */
export async function sendAhead(server: Pick<SocketClient, 'call'>, text: string): Promise<string> {
  if (Buffer.byteLength(text) > MAX_PASTE_BYTES) throw pasteTooLongError();
  let at = 0;
  for (; at + PIECE_LENGTH < text.length; at += PIECE_LENGTH)
    await server.call('client.hold_text', { text: text.slice(at, at + PIECE_LENGTH) });
  return text.slice(at);
}
