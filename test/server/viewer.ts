import { expect } from 'vitest';
import { type ClientState, withRows } from '../../src/protocol/client-events.ts';
import { CLIENT_PROTOCOL_VERSION } from '../../src/protocol/release.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** Attaches as a client does, and keeps what it is sent. */
export async function attachViewer(box: Sandbox, window_id: string) {
  const client = await box.connect();
  const events = [];
  let latest: ClientState;
  client.onEvent = (event) => {
    events.push(event);
    if (event.event === 'client.state') latest = event.state;
    if (event.event === 'client.rows') latest = withRows(latest, event.rows);
  };
  await client.call('client.hello', { protocol: CLIENT_PROTOCOL_VERSION });
  await client.call('client.attach', { window_id, cols: 100, rows: 30 });
  const sent = (name: string) => events.filter(({ event }) => event === `client.${name}`);
  const state = () => latest;
  const row = (workspace_id: string) => state()?.workspaces.find(({ id }) => id === workspace_id);
  return {
    client,
    sent,
    state,
    row,
    shows: (workspace_id: string, fields: object) => expect.poll(() => row(workspace_id)).toMatchObject(fields),
    paste: (surface_id: string, text: string) => client.tell('client.paste_part', { surface_id, text, last: true }),
  };
}
