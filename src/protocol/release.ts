import { version } from '../../package.json';

export const RELEASE: string = version;

/** The version of the public socket API. */
export const SOCKET_VERSION = 2;

/** The version of `client.*`, which is internal: a client and its server must agree on it exactly. */
export const CLIENT_PROTOCOL_VERSION = 1;
