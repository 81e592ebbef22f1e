import type { MarkedToken, Token } from 'marked';
import { attempt } from '../../../base/runtime/proc-files.ts';

/** An address with a scheme or a host. Opening a document must not tell a server that it was read. */
const REMOTE = /^([a-z][a-z\d+.-]*:|\/\/)/i;

/** The files that a paragraph's images name. */
export function imagePathsIn(tokens: Token[]): string[] {
  return (tokens as MarkedToken[]).flatMap((token) => {
    if (token.type !== 'image') return 'tokens' in token ? imagePathsIn(token.tokens ?? []) : [];
    const path = token.href.replace(/[?#].*/, '');
    return path && !REMOTE.test(path) ? [attempt(() => decodeURIComponent(path)) ?? path] : [];
  });
}
