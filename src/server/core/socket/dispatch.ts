import { Socket } from 'node:net';
import type { JsonObject } from '../../../base/files/json-value.ts';
import { gather } from '../../../base/scheduling/gather.ts';
import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { type RequestId, TYPED_BYTE } from '../../../protocol/frames.ts';
import type { Method } from '../../../protocol/methods/define.ts';
import { type MethodName, methods, type ParamsOf, type ResultOf } from '../../../protocol/methods/index.ts';
import type { Finder } from '../../model/find.ts';
import { Focus } from '../../model/focus.ts';
import { type State, sharedView } from '../../model/state.ts';
import { deliverCharacter } from '../clients/input.ts';
import type { Core } from '../core.ts';
import { Connection, type Origin } from './connection.ts';
import type { Context, Handlers } from './context.ts';
import { callOf, idOf, parseFrame, parseParams } from './request.ts';

/* Encoding megabytes of JSON in one go would hold up every terminal for tens of milliseconds. */

const PIECE_CHARACTERS = 128 * 1024;
const PIECE_ITEMS = 250;

const pieceLength = (value: string | unknown[]): number => (typeof value === 'string' ? PIECE_CHARACTERS : PIECE_ITEMS);

function isLong(value: unknown): value is string | unknown[] {
  return (typeof value === 'string' || Array.isArray(value)) && value.length > pieceLength(value);
}

export const hasLongField = (result: unknown): result is object => Object.values(result ?? {}).some(isLong);

/** A string may be cut inside a surrogate pair: each half is then escaped, and a reader joins them. */
function* piecesOf(value: string | unknown[]): Generator<string> {
  const [open, separator, close] = typeof value === 'string' ? ['"', '', '"'] : ['[', ',', ']'];
  const step = pieceLength(value);
  for (let at = 0; at < value.length; at += step) {
    yield (at === 0 ? open : separator) + JSON.stringify(value.slice(at, at + step)).slice(1, -1);
  }
  yield close;
}

/** The frame of a success, in pieces that are each quick to make. */
export function* replyPieces(id: RequestId, result: object): Generator<Buffer> {
  let lead = `{"id":${JSON.stringify(id)},"ok":true,"result":{`;
  for (const [key, value] of Object.entries(result)) {
    if (value === undefined) continue;
    yield Buffer.from(`${lead}${JSON.stringify(key)}:`);
    for (const piece of isLong(value) ? piecesOf(value) : [JSON.stringify(value)]) yield Buffer.from(piece);
    lead = ',';
  }
  yield Buffer.from('}}\n');
}

/** What callers do by themselves whenever they connect, even in a crash loop. */
const UPKEEP = /^client\.|^system\.(?!ping)|subscribe$/;

type AnyHandler = (context: Context, params: unknown) => unknown;

class RequestContext implements Context {
  readonly state: State;
  readonly find: Finder;
  readonly focus: Focus | undefined;
  private ownController: AbortController | undefined;

  constructor(
    readonly core: Core,
    readonly connection: Connection,
    mayFocus: boolean,
    viewOf = core.clients.viewOn(connection),
    private readonly givenSignal?: AbortSignal,
  ) {
    this.state = core.state;
    this.find = viewOf === sharedView ? core.find : core.find.through(viewOf);
    this.focus = mayFocus ? new Focus(core.state, viewOf) : undefined;
  }

  /** Made on demand, since most requests are answered at once. */
  get controller(): AbortController {
    this.ownController ??= new AbortController();
    return this.ownController;
  }

  get signal(): AbortSignal {
    return this.givenSignal ?? this.controller.signal;
  }
}

/** Turns a line into a call of its handler, and the outcome into a reply. */
export class Dispatcher {
  private readonly methods = new Map(methods.map((method) => [method.name, method]));
  /** Stands in where the server acts for no caller. */
  private nobody: Connection | undefined;

  constructor(
    private readonly core: Core,
    private readonly handlers: Required<Handlers>,
  ) {}

  dispatch(connection: Connection, line: Buffer): void {
    let id: RequestId = null;
    try {
      const typist = line[0] === TYPED_BYTE && this.core.clients.on(connection);
      if (typist) {
        deliverCharacter(this.core, typist, line.toString('utf8', 1));
        return;
      }
      const frame = parseFrame(line);
      if (!frame) return;
      id = idOf(frame);
      const { name, params } = callOf(frame);
      const method = this.methods.get(name);
      if (!method) throw new ProgramaError('method_not_found', `unknown method "${name.slice(0, 80)}"`);
      this.run(connection, id, method, parseParams(method, params));
    } catch (error) {
      this.fail(connection, id, error);
    }
  }

  /** As `dispatch`, for a feature. Nothing else runs meanwhile, unless the method waits. */
  async call<Name extends MethodName>(origin: Origin, name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
    const method = this.methods.get(name) as Method;
    this.core.pendingRestore.finish();
    this.nobody ??= new Connection(new Socket(), () => {});
    const { connection = this.nobody, viewOf, signal } = origin;
    this.checkAllowed(connection, method);
    const context = new RequestContext(this.core, connection, method.effect === 'focus', viewOf, signal);
    const outcome = (this.handlers[name] as AnyHandler)(context, parseParams(method, params as JsonObject));
    const result = outcome instanceof Promise ? await outcome : outcome;
    this.follow(method, context);
    return result as ResultOf<Name>;
  }

  /** Brings the rest of the server in line with what a method has done. */
  private follow(method: Method, { connection, focus }: RequestContext): void {
    const client = focus && this.core.clients.on(connection);
    // Only now, so that it sizes the workspace that it has come to, and not the one that it has left.
    if (client) this.core.clients.activate(client);
    if (method.displayOnly) this.core.publish();
    else if (method.effect !== 'read') this.core.settle();
  }

  private run(connection: Connection, id: RequestId, method: Method, params: unknown): void {
    this.checkAllowed(connection, method);
    // Only a person's screen can do with the first panes of a restore.
    const isForScreen =
      method.name.startsWith('client.') || (method.effect === 'read' && this.core.clients.on(connection));
    if (!isForScreen) this.core.pendingRestore.finish();
    if (!method.oneWay) this.core.terminals.steadyOutput.catchUp();
    const context = new RequestContext(this.core, connection, method.effect === 'focus');
    const outcome = (this.handlers[method.name as MethodName] as AnyHandler)(context, params);
    if (method.oneWay) return;

    const succeed = (result: unknown): void => {
      const client = this.core.clients.on(connection);
      this.follow(method, context);
      // A client must see the new state before the reply, or the keys that it held back would go to the old pane.
      client?.sendState();
      if (!UPKEEP.test(method.name)) this.core.standby.noteService();
      connection.send({ id, ok: true, result });
    };
    if (outcome instanceof Promise) {
      const reply = (result: unknown): void | Promise<void> =>
        method.effect === 'read' && hasLongField(result)
          ? gather(replyPieces(id, result), (pieces) => connection.sendPieces(pieces))
          : succeed(result);
      const finished = outcome.then(reply).catch((error: unknown) => this.fail(connection, id, error));
      connection.track({ id, method, controller: context.controller }, finished);
    } else {
      succeed(outcome);
    }
  }

  private checkAllowed(connection: Connection, { name, effect }: Method): void {
    if (effect === 'read') return;
    const { phase } = this.core;
    if (phase === 'stopping') throw new ProgramaError('unavailable', 'the server is stopping');
    // Keys go straight to their program, so they need no place in the state that is being handed over.
    if (phase !== 'serving' && !name.startsWith('client.') && name !== 'system.cancel') {
      throw new ProgramaError('unavailable', 'the server is restarting: try again in a moment', { restarting: true });
    }
    if (!name.startsWith('client.') && this.core.clients.on(connection)?.onlyWatches) {
      throw new ProgramaError('invalid_state', 'this client is read-only');
    }
  }

  private fail(connection: Connection, id: RequestId, error: unknown): void {
    if (error instanceof ProgramaError) {
      connection.fail(id, error);
      return;
    }
    this.core.log.error('request', error);
    connection.fail(id, new ProgramaError('internal_error', `${messageOf(error)} (see ${this.core.log.path})`));
  }
}
