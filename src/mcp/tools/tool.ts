import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../base/files/json-value.ts';
import type { Effect } from '../../protocol/methods/define.ts';
import { failureOf } from '../failures.ts';
import { capResult } from '../size-cap.ts';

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

const textBlock = (text: string): { type: 'text'; text: string } => ({ type: 'text', text });

/** Runs a tool, and holds its result to the size limits. */
export async function runTool(tool: Tool, args: JsonObject, signal: AbortSignal): Promise<JsonObject> {
  return capResult(await tool.run(args, signal), tool.paged ? Number(args.offset ?? 0) : undefined);
}

/** A failure has no `structuredContent`, because clients would check it against the output schema. */
export async function callTool(tool: Tool, args: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
  try {
    const result = await runTool(tool, args, signal);
    return { content: [textBlock(JSON.stringify(result))], structuredContent: result };
  } catch (error) {
    const { text, data } = failureOf(error);
    return { isError: true, content: data ? [textBlock(text), textBlock(JSON.stringify(data))] : [textBlock(text)] };
  }
}
