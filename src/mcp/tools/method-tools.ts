import * as z from 'zod';
import type { JsonObject } from '../../base/files/json-value.ts';
import type { Method } from '../../protocol/methods/define.ts';
import { CLIENT_PROTOCOL_VERSION } from '../../protocol/release.ts';
import type { SettingKey } from '../../protocol/settings.ts';
import type { Connection } from '../connection.ts';
import { Refusal } from '../failures.ts';
import { findOwnPane } from '../own-pane.ts';
import { inputSchemaOf, outputSchemaOf, validate } from './schemas.ts';
import { targetRuleOf } from './targets.ts';
import { DEFAULT_PAGE_SIZE, FOCUS_PREFIX, type ObjectSchema, type Tool, withoutNulls } from './tool.ts';

/** Their `text` can be far longer than a result may be, so their tools take an `offset` into it. */
const TEXT_READERS = new Set(['surface.read_text', 'surface.capture', 'buffer.get']);
const textPaging = z.object({ offset: z.int().min(0).optional().describe('A nextOffset, for the text before') });

/** One tool for each method that does not opt out. */
export function methodTools(methods: readonly Method[], connection: Connection): Tool[] {
  return methods.filter(({ tool }) => tool !== false).map((method) => methodTool(method, connection));
}

/** The name alone tells a person who approves tools which of them can take their focus. */
export function toolNameOf({ name, effect }: Method): string {
  return (effect === 'focus' ? FOCUS_PREFIX + name.replace(/\.focus$/, '') : name).replaceAll('.', '_');
}

export const isListed = ({ effect, tool }: Method): boolean => effect === 'focus' || (!!tool && tool.listed === true);

async function checkAllowed(connection: Connection, tool: string, key: SettingKey): Promise<void> {
  const { settings } = await (await connection.open()).call('client.hello', { protocol: CLIENT_PROTOCOL_VERSION });
  if (settings[key]) return;
  throw new Refusal('permission_denied', `${tool} is off until the person turns on ${key}. Ask them to do this one.`);
}

function methodTool(method: Method, connection: Connection): Tool {
  const { effect } = method;
  const name = toolNameOf(method);
  const policy = method.tool || {};
  const target = targetRuleOf(method);
  const isPaged = 'limit' in target.params && 'offset' in target.params;
  const readsText = TEXT_READERS.has(method.name);

  function inputSchema(): ObjectSchema {
    const { focus, ...others } = target.params;
    const schema = inputSchemaOf(
      z.object({ ...(effect === 'focus' ? target.params : others), ...(readsText && textPaging.shape) }),
    );
    if (isPaged && schema.properties)
      schema.properties.limit = { ...schema.properties.limit, default: DEFAULT_PAGE_SIZE };
    return schema;
  }

  return {
    name,
    group: name.replace(/_.*/, ''),
    description: target.note ? `${method.description} ${target.note}` : method.description,
    effect,
    listed: isListed(method),
    paged: isPaged || readsText,
    schemas: () => ({
      inputSchema: inputSchema(),
      outputSchema: outputSchemaOf(
        readsText ? method.result.extend({ nextOffset: z.int().optional() }) : method.result,
      ),
    }),
    async run(args, signal): Promise<JsonObject> {
      const ownPane = async (): ReturnType<typeof findOwnPane> => findOwnPane(await connection.open());
      const params = await target.apply(withoutNulls(args), ownPane);
      if (policy.needsSetting) await checkAllowed(connection, name, policy.needsSetting);
      if (isPaged) params.limit ??= DEFAULT_PAGE_SIZE;
      if ('caller' in target.params && !params.caller) {
        const own = await ownPane();
        if (typeof own === 'object') params.caller = { surface_id: own.surface_id };
      }
      const request = async (sent: JsonObject): Promise<JsonObject> =>
        (await connection.request(method, sent, { signal, start: policy.startsServer })) as JsonObject;
      if (!readsText) return request(params);
      const { offset } = await validate(textPaging, params, 'invalid_params');
      const result = await request({ ...params, offset: undefined });
      return offset ? { ...result, text: String(result.text).slice(0, -offset) } : result;
    },
  };
}
