import type { JsonObject } from '../../base/files/json-value.ts';
import type { Effect } from '../../protocol/methods/define.ts';

export interface ObjectSchema {
  type: 'object';
  properties?: Record<string, object>;
  required?: string[];
  [keyword: string]: unknown;
}

/** A tool of any origin: a socket method, the catalog, or a user's module. */
export interface Tool {
  name: string;
  group: string;
  description: string;
  effect: Effect;
  /** In the default `tools/list`. */
  listed: boolean;
  /** Takes `offset`. */
  paged?: boolean;
  /** A function, because most sessions never look at most schemas. */
  schemas(): { inputSchema: ObjectSchema; outputSchema: ObjectSchema };
  run(args: JsonObject, signal: AbortSignal): Promise<JsonObject>;
}

export const FOCUS_PREFIX = 'focus_';
export const DEFAULT_PAGE_SIZE = 50;

/** Null means omitted, as it does on the socket. */
export const withoutNulls = (args: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));

export type ToolListing = Pick<Tool, 'name' | 'description'> &
  ReturnType<Tool['schemas']> & { annotations: { readOnlyHint: boolean; destructiveHint: boolean } };

export function listingOf(tool: Tool): ToolListing {
  const { name, description, effect } = tool;
  const annotations = { readOnlyHint: effect === 'read', destructiveHint: effect === 'destructive' };
  return { name, description, ...tool.schemas(), annotations };
}
