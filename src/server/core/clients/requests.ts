import { randomUUID } from 'node:crypto';
import type { ClientEvent } from '../../../protocol/client-events.ts';
import type { ClientAnswer, ClientRequest } from '../../../protocol/client-requests.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import type { Connection } from '../socket/connection.ts';

/** What one client has been asked, and has not answered yet. */
export class Requests {
  private readonly open = new Map<string, (answer: ClientAnswer) => void>();

  constructor(private readonly connection: Connection) {}

  async ask(request: ClientRequest): Promise<{ text?: string }> {
    // Not a count: after reconnecting, a client may still answer what it was asked before.
    const id = randomUUID();
    this.connection.send({ event: 'client.request', id, request } as ClientEvent);
    const { text, error } = await new Promise<ClientAnswer>((resolve) => this.open.set(id, resolve));
    if (error !== undefined) throw new ProgramaError('invalid_state', error);
    return { text };
  }

  answer(id: string, answer: ClientAnswer): void {
    this.open.get(id)?.(answer);
    this.open.delete(id);
  }

  abandon(): void {
    for (const id of this.open.keys()) this.answer(id, { error: 'the client has gone' });
  }
}
