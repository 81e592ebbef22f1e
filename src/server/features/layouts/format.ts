import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import * as z from 'zod';
import { parseObject } from '../../../base/files/jsonc.ts';
import { lineAt } from '../../../base/files/text-file.ts';
import type { Axis } from '../../../base/geometry.ts';
import { ProgramaError } from '../../../protocol/errors.ts';
import { environment, execText, textUpTo, title } from '../../../protocol/methods/params.ts';
import { plainWords } from '../../../protocol/wording/plain-words.ts';

export const SCHEMA_VERSION = 1;

/** A shell with no line editor loses what is past 4096 bytes of a line. */
const MAX_COMMAND_BYTES = 4000;

/** `"PORT": 3000` can mean only one thing. */
const variables = z
  .record(z.string(), z.union([z.string(), z.number(), z.boolean()], 'must be text').transform(String))
  .pipe(environment);

const terminal = z.object({
  type: z.enum(['terminal', 'browser']).default('terminal'),
  name: title.optional(),
  cwd: execText.optional(),
  command: textUpTo(MAX_COMMAND_BYTES)
    .refine((text) => !/[^\P{Cc}\t\r\n]/u.test(text), 'must not hold control characters')
    .optional(),
  env: variables.optional(),
  focus: z.boolean().optional(),
});

const file = z.object({
  $schema: z.unknown().optional(),
  schemaVersion: z.int().min(1).optional(),
  name: z.string().optional(),
  savedAt: z.string().optional(),
  directory: execText.optional(),
  layout: z.object({}),
});

const leaf = z.object({ pane: z.object({}) });
const pane = z.object({ surfaces: z.array(z.object({})).min(1) });
const split = z.object({
  direction: z.enum(['horizontal', 'vertical']),
  split: z.number().gt(0).lt(1).default(0.5),
  children: z.array(z.object({})).length(2, 'must hold two nodes'),
});

export type SavedTab = z.output<typeof terminal>;

export type SavedNode =
  { pane: { surfaces: SavedTab[] } } | { direction: Axis; split: number; children: [SavedNode, SavedNode] };

export interface SavedLayout {
  savedAt?: string;
  /** Where its relative directories started when it was saved. */
  directory?: string;
  layout: SavedNode;
  /** What was ignored. Each starts with its line number. */
  warnings: string[];
}

const childOf = (node: Node, key: string): Node => findNodeAtLocation(node, [key]) as Node;
const has = (node: Node, key: string): boolean => (childOf(node, key)?.type ?? 'null') !== 'null';

/** Walks the syntax tree, which knows the line of each value. */
class Reader {
  readonly warnings: string[] = [];

  constructor(private readonly text: string) {}

  at(node: Node, message: string): string {
    return `line ${lineAt(this.text, node.offset)}: ${message}`;
  }

  /** Null is the same as leaving a field out. */
  fields<Schema extends z.ZodObject>(node: Node, schema: Schema): z.output<Schema> {
    const seen = new Set<string>();
    for (const property of node.children ?? []) {
      const key = String(property.children?.[0]?.value);
      const label = JSON.stringify(key.slice(0, 80));
      if (seen.has(key)) throw new Error(this.at(property, `${label} is given twice`));
      if (!Object.hasOwn(schema.shape, key)) this.warnings.push(this.at(property, `unknown field ${label}`));
      seen.add(key);
    }
    const given = Object.entries(getNodeValue(node)).filter(([, value]) => value !== null);
    const parsed = schema.safeParse(Object.fromEntries(given), { error: plainWords });
    if (parsed.success) return parsed.data;
    const { path, message } = parsed.error.issues[0] as z.core.$ZodIssue;
    const place = findNodeAtLocation(node, path as (string | number)[]) ?? node;
    throw new Error(this.at(place, `${path.join('.')} ${message}`));
  }

  /** Undefined if it holds only browsers. Its sibling then takes its room. */
  node(node: Node): SavedNode | undefined {
    if (has(node, 'pane') === has(node, 'direction')) {
      throw new Error(this.at(node, 'a node must have either "pane" or "direction"'));
    }
    if (has(node, 'pane')) {
      this.fields(node, leaf);
      return this.pane(childOf(node, 'pane'));
    }
    const { direction, split: share } = this.fields(node, split);
    const [first, second] = (childOf(node, 'children').children ?? []).map((child) => this.node(child));
    return first && second ? { direction, split: share, children: [first, second] } : (first ?? second);
  }

  private pane(node: Node): SavedNode | undefined {
    this.fields(node, pane);
    const surfaces = (childOf(node, 'surfaces').children ?? [])
      .filter((entry) => childOf(entry, 'type')?.value !== 'browser')
      .map((entry) => this.fields(entry, terminal));
    return surfaces.length ? { pane: { surfaces } } : undefined;
  }
}

/** Throws, with the line, if the text is no layout that this release can apply. */
export function parseLayout(text: string): SavedLayout {
  const root = parseObject(text);
  if (!root) throw new Error('line 1: the file is empty');
  const reader = new Reader(text);
  // First, since a newer file may differ in any other way.
  const version = childOf(root, 'schemaVersion');
  if (version?.type === 'number' && version.value > SCHEMA_VERSION) {
    const cause = `schemaVersion is ${version.value}, and this release reads ${SCHEMA_VERSION}: upgrade programa`;
    throw new ProgramaError('version_mismatch', reader.at(version, cause));
  }
  const { savedAt, directory } = reader.fields(root, file);
  const top = childOf(root, 'layout');
  const layout = reader.node(top);
  if (!layout) throw new Error(reader.at(top, 'the layout holds no terminal'));
  return { savedAt, directory, layout, warnings: reader.warnings };
}
