import { isUtf8 } from 'node:buffer';
import type { AgentState, BlockKind } from '../../../protocol/agents.ts';

/** The body of one OSC 7501 sequence. */
export interface StatusReport {
  state: AgentState | 'clear';
  /** Empty for the root. */
  id: string;
  kind: BlockKind | null;
  progress: number | null;
  app: string | null;
  title: string | null;
  message: string | null;
  token: string | undefined;
}

const STATES = ['idle', 'working', 'done', 'blocked', 'error'] as const;
const KINDS = ['permission', 'question', 'auth'] as const;

export const QUERY_ANSWER = `?:states=${STATES}:kinds=${KINDS}`;

const MAX_BYTES = { sequence: 4096, key: 16, id: 128, app: 32, title: 192, msg: 2048 };
const INTRODUCER = '\x1b]7501;';
const KEY = /^([a-z]+|programa_token)$/;
const VALUE = /^[\w.,+/=-]*$/;
const NAME = /^[\w.+-]+$/;
const ID = /^[\w.+-]{1,32}(\/[\w.+-]{1,32}){0,7}$/;
const BASE64 = /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}(==)?|[A-Za-z\d+/]{3}=?)?$/;

/** Null if there is no text, and undefined if it is bad. */
function decode(base64: string | undefined, maxBytes: number): string | null | undefined {
  if (!base64) return null;
  const bytes = Buffer.from(base64, 'base64');
  if (!BASE64.test(base64) || bytes.length > maxBytes || !isUtf8(bytes)) return undefined;
  const text = bytes.toString();
  return /\p{Cc}/u.test(text) ? undefined : text;
}

function pairsOf(body: string): Map<string, string> | undefined {
  const pairs = new Map<string, string>();
  for (const pair of body.split(':')) {
    const equals = pair.indexOf('=');
    const [key, value] = [pair.slice(0, equals).trim(), pair.slice(equals + 1).trim()];
    if (equals < 0 || !KEY.test(key)) continue;
    if (key.length > MAX_BYTES.key) return undefined;
    if (VALUE.test(value)) pairs.set(key, value);
    // Skipping either would turn the report into another one: the root's, or an unsigned one.
    else if (key === 'id' || key === 'programa_token') return undefined;
  }
  return pairs;
}

/** Undefined if the whole report is to be dropped. */
export function parseStatusReport(body: string, terminator = '\x1b\\'): StatusReport | undefined {
  if (INTRODUCER.length + Buffer.byteLength(body) + terminator.length > MAX_BYTES.sequence) return undefined;
  const pairs = pairsOf(body);
  const state = [...STATES, 'clear' as const].find((known) => known === pairs?.get('state'));
  if (!pairs || !state) return undefined;
  const { id, app = '', kind, progress = '', programa_token: token, ...texts } = Object.fromEntries(pairs);
  const title = decode(texts.title, MAX_BYTES.title);
  const message = decode(texts.msg, MAX_BYTES.msg);
  if (title === undefined || message === undefined || app.length > MAX_BYTES.app) return undefined;
  if (id !== undefined && (id.length > MAX_BYTES.id || !ID.test(id))) return undefined;
  const hasProgress = (state === 'working' || state === 'blocked') && /^\d+$/.test(progress) && Number(progress) <= 100;
  return {
    state,
    id: id ?? '',
    kind: (state === 'blocked' && KINDS.find((known) => known === kind)) || null,
    progress: hasProgress ? Number(progress) : null,
    app: NAME.test(app) ? app : null,
    title,
    message,
    token,
  };
}
