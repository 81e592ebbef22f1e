import { ProgramaError } from '../../protocol/errors.ts';
import { Refusal } from '../failures.ts';
import type { Tool } from './tool.ts';

export interface CatalogOptions {
  /** `all` puts every tool in `tools/list`. */
  tools?: 'default' | 'all';
  /** Leaves out every tool that changes anything. */
  readOnly?: boolean;
}

/** Every tool of one MCP server, listed or not. */
export class Catalog {
  private readonly tools = new Map<string, Tool>();

  constructor(readonly options: CatalogOptions) {}

  add(tool: Tool): void {
    if (this.tools.has(tool.name))
      throw new ProgramaError('already_exists', `there is already a tool named ${tool.name}`);
    this.tools.set(tool.name, tool);
  }

  remove(name: string): boolean {
    return this.tools.delete(name);
  }

  get available(): Tool[] {
    return [...this.tools.values()].filter((tool) => this.allows(tool));
  }

  get listed(): Tool[] {
    return this.available.filter((tool) => tool.listed || this.options.tools === 'all');
  }

  get(name: string): Tool {
    const tool = this.tools.get(name);
    if (tool && this.allows(tool)) return tool;
    const message = tool
      ? `${name} changes things, and this MCP server is read-only. Ask the person to do it.`
      : `no tool is named "${name}". Find one with tool_search.`;
    throw new Refusal('not_found', message);
  }

  private allows(tool: Tool): boolean {
    return !this.options.readOnly || tool.effect === 'read';
  }
}
