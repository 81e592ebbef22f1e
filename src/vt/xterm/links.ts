import type { Core } from './internals.ts';

/** The limit of most terminals. */
const MAX_LINK_LENGTH = 2083;

/**
 * xterm tracks each OSC 8 link with markers, which makes thousands of them slow, and forgets a link with its row.
 * Storing the link where xterm would put its id costs nothing, and the garbage collector does the rest.
 */
export function keepLinksInCells({ _oscLinkService: service }: Core): void {
  service.addLineToLink = () => {};
  service.registerLink = ({ id, uri }) => {
    if (uri.length > MAX_LINK_LENGTH) return 0;
    // It goes on to the host inside an escape sequence, so only printable ASCII may remain.
    const safeUri = uri.replace(/[^\x21-\x7e]+/g, (text) => Buffer.from(text).toString('hex').replace(/../g, '%$&'));
    return `${id && /^[\w.-]{1,250}$/.test(id) ? `id=${id}` : ''};${safeUri}`;
  };
}
