import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../base/files/json-value.ts';
import { failureOf } from '../failures.ts';
import { capResult } from '../size-cap.ts';
import type { Tool } from './tool.ts';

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
