import * as z from 'zod';
import type { JsonObject } from '../../base/files/json-value.ts';
import { ProgramaError } from '../../protocol/errors.ts';
import { pageOf } from '../../protocol/paging.ts';
import { plainWords } from '../../protocol/wording/plain-words.ts';
import { Refusal } from '../failures.ts';
import type { Catalog } from './catalog.ts';
import { describeIssues, inputSchemaOf, outputSchemaOf } from './schemas.ts';
import { searchTools, summaryOf } from './search.ts';
import { DEFAULT_PAGE_SIZE, listingOf, runTool, type Tool, withoutNulls } from './tool.ts';

const GROUP = 'tool';

const toolName = z.string().describe('From tool_search');
const anyObject = z.record(z.string(), z.unknown());

interface CatalogTool<Params extends z.ZodRawShape> extends Pick<Tool, 'name' | 'description' | 'effect'> {
  params: Params;
  result: z.ZodRawShape;
  run(args: z.output<z.ZodObject<Params>>, signal: AbortSignal): JsonObject | Promise<JsonObject>;
}

function catalogTool<Params extends z.ZodRawShape>({ params, result, run, ...tool }: CatalogTool<Params>): Tool {
  const schema = z.strictObject(params);
  return {
    ...tool,
    group: GROUP,
    listed: true,
    paged: 'offset' in params,
    schemas: () => ({ inputSchema: inputSchemaOf(schema), outputSchema: outputSchemaOf(z.object(result)) }),
    async run(args, signal): Promise<JsonObject> {
      const parsed = schema.safeParse(withoutNulls(args), { error: plainWords });
      if (!parsed.success) throw new ProgramaError('invalid_params', describeIssues(parsed.error.issues));
      return run(parsed.data, signal);
    },
  };
}

/** The three tools through which an agent finds and calls all the others. */
export function catalogTools(catalog: Catalog): Tool[] {
  return [
    catalogTool({
      name: 'tool_search',
      description: 'Find a tool by what you want to do. Most tools are not listed, and only found here. Best first.',
      effect: 'read',
      params: {
        query: z.string().max(1000).default('').describe('Plain words, like "kill the process on a port"'),
        group: z.string().optional().describe('The first word of tool names, like workspace; or custom'),
        limit: z.int().min(1).default(DEFAULT_PAGE_SIZE),
        offset: z.int().min(0).default(0),
      },
      result: {
        tools: z.array(z.object({ name: z.string(), summary: z.string(), group: z.string(), effect: z.string() })),
        nextOffset: z.int().optional(),
      },
      run({ query, group, limit, offset }) {
        const { items, nextOffset } = pageOf(searchTools(toolsIn(catalog, group), query), { limit, offset });
        const tools = items.map((tool) => ({
          name: tool.name,
          summary: summaryOf(tool),
          group: tool.group,
          effect: tool.effect,
        }));
        return nextOffset ? { tools, nextOffset } : { tools };
      },
    }),
    catalogTool({
      name: 'tool_get',
      description: "Get a tool's description, schemas and annotations. Read them before you use tool_call.",
      effect: 'read',
      params: { name: toolName },
      result: {
        name: z.string(),
        description: z.string(),
        inputSchema: anyObject,
        outputSchema: anyObject,
        annotations: anyObject,
      },
      run: ({ name }) => listingOf(catalog.get(name)),
    }),
    catalogTool({
      name: 'tool_call',
      description: 'Call a tool that is not listed, and get its result. It refuses focus_ tools: call those directly.',
      effect: catalog.options.readOnly ? 'read' : 'destructive',
      params: { name: toolName, arguments: anyObject.default({}).describe('As tool_get describes them') },
      result: {},
      run({ name, arguments: args }, signal) {
        const tool = catalog.get(name);
        // A person who approves tool_call for good has not agreed to lose their focus.
        if (tool.effect === 'focus') {
          throw new Refusal('invalid_params', `${name} moves the person's focus, so call it directly.`);
        }
        return runTool(tool, args, signal);
      },
    }),
  ];
}

function toolsIn(catalog: Catalog, group: string | undefined): Tool[] {
  const { available } = catalog;
  if (!group) return available.filter((tool) => tool.group !== GROUP);
  const tools = available.filter((tool) => tool.group === group.toLowerCase().replace(/_$/, ''));
  if (tools.length > 0) return tools;
  const groups = [...new Set(available.map((tool) => tool.group))].sort();
  throw new ProgramaError('invalid_params', `group must be one of ${groups.join(', ')}`, { groups });
}
