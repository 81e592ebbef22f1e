import type { Resource, ResourceTemplate, TextResourceContents } from '@modelcontextprotocol/sdk/types.js';
import type { SocketClient } from '../client/client.ts';
import { ProgramaError } from '../protocol/errors.ts';
import { isHandle, type ObjectKind } from '../protocol/handles.ts';
import type { Connection } from './connection.ts';
import { capResult, cutToSize, MAX_LINES } from './size-cap.ts';

export const TREE: Resource = {
  uri: 'programa://tree',
  name: 'programa_tree',
  description: 'Every window, workspace, pane and surface, with their ids. ?workspace_id= narrows it to one workspace.',
  mimeType: 'application/json',
};

export const SURFACE_TEXT: ResourceTemplate = {
  uriTemplate: 'programa://surface/{surface_id}/text',
  name: 'programa_surface_text',
  description: "A terminal's history and screen, up to 48 KB. ?lines=n keeps the last n. Moves no focus.",
  mimeType: 'text/plain',
};

export type Address = { kind: 'tree'; workspace_id?: string } | { kind: 'text'; surface_id: string; lines: number };

export function parseUri(uri: string): Address {
  const refuse = (cause: string): never => {
    throw new ProgramaError('invalid_request', `${cause}, in "${uri}"`);
  };
  const handle = (kind: ObjectKind, text: string): string =>
    isHandle(kind, text) ? text : refuse(`${kind}_id must be a UUID or a ref such as ${kind}:1`);

  const [, path, surface, search] =
    /^programa:\/\/(tree|surface\/([^/?]*)\/text)(?:\?(.*))?$/.exec(uri) ??
    refuse(`expected ${TREE.uri} or ${SURFACE_TEXT.uriTemplate}`);
  const query = new URLSearchParams(search);
  const key = path === 'tree' ? 'workspace_id' : 'lines';
  if ([...query.keys()].some((each) => each !== key)) refuse(`the query takes only ${key}`);
  const value = query.get(key);

  if (surface === undefined)
    return { kind: 'tree', workspace_id: value === null ? undefined : handle('workspace', value) };
  if (value !== null && !/^0*[1-9]\d*$/.test(value)) refuse('lines must be a whole number greater than 0');
  return {
    kind: 'text',
    surface_id: handle('surface', surface.replace(/%3a/i, ':')),
    lines: Number(value ?? Infinity),
  };
}

export async function readTree(client: SocketClient, workspace_id: string | undefined): Promise<string> {
  return JSON.stringify(capResult(await client.call('system.tree', { workspace_id, all_windows: !workspace_id })));
}

export async function readResource(uri: string, connection: Connection): Promise<TextResourceContents> {
  const address = parseUri(uri);
  const client = await connection.open();
  if (address.kind === 'tree')
    return { uri, mimeType: TREE.mimeType, text: await readTree(client, address.workspace_id) };
  // One line past the limit shows whether there was more.
  const lines = Math.min(address.lines, MAX_LINES + 1);
  const whole = (await client.call('surface.read_text', { surface_id: address.surface_id, lines })).text;
  const text = cutToSize(whole);
  return { uri, mimeType: SURFACE_TEXT.mimeType, text, ...(text !== whole && { _meta: { truncated: true } }) };
}
