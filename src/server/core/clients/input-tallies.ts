import type { Connection } from '../socket/connection.ts';

/** Of clients that have gone, only the latest can come back for their count. */
const MAX_TALLIES = 256;

export interface InputTally {
  count: number;
}

/** How many inputs each client has delivered, so that one whose connection broke sends exactly the rest. */
export class InputTallies {
  private readonly byClientId = new Map<string, { tally: InputTally; connection: WeakRef<Connection> }>();

  /** Moves a client's tally to its new connection. `former` may not have noticed yet that it is broken. */
  claim(
    clientId: string,
    connection: Connection,
    countIfNew: number,
  ): { tally: InputTally; isNew: boolean; former: Connection | undefined } {
    const { byClientId } = this;
    const known = byClientId.get(clientId);
    const tally = known?.tally ?? { count: countIfNew };
    byClientId.delete(clientId);
    byClientId.set(clientId, { tally, connection: new WeakRef(connection) });
    if (byClientId.size > MAX_TALLIES) byClientId.delete(byClientId.keys().next().value as string);
    return { tally, isNew: !known, former: known?.connection.deref() };
  }
}
