import * as z from 'zod';
import { isListed, toolNameOf } from '../../src/mcp/tools/method-tools.ts';
import type { Method } from '../../src/protocol/methods/define.ts';
import { publicMethods } from '../../src/protocol/methods/index.ts';
import { launch, onSurface, paging, routing } from '../../src/protocol/methods/params.ts';
import * as shapes from '../../src/protocol/methods/shapes.ts';
import { bullets, code, paragraphs, plain } from './markdown.ts';

type Schema = z.core.JSONSchema.JSONSchema;
type Fields = Record<string, Schema>;

const jsonOf = (schema: z.ZodType, io: 'input' | 'output'): Schema =>
  z.toJSONSchema(schema, { io, unrepresentable: 'any' });
const fieldsOf = (schema: Schema): Fields => (schema.properties ?? {}) as Fields;

/** Params that many methods have, and that are described once. */
const SHARED = fieldsOf(jsonOf(z.object({ ...routing, ...onSurface, ...launch, ...paging }), 'input'));
const isShared = (name: string, schema: Schema): boolean => JSON.stringify(SHARED[name]) === JSON.stringify(schema);

const SHAPES = Object.entries({
  Window: shapes.windowShape,
  Workspace: shapes.workspaceShape,
  Pane: shapes.paneShape,
  Surface: shapes.surfaceShape,
  Place: shapes.place,
  Helper: shapes.helper,
}).map(([name, shape]) => ({ name, schema: jsonOf(shape, 'output') }));

function typeOf(schema: Schema): string {
  const { type, items, anyOf, minimum, maximum } = schema;
  if (schema.enum) return schema.enum.map((choice) => code(String(choice))).join(', ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (type === 'array') return `list of ${typeOf(items as Schema)}`;
  if (schema.properties) return code(`{${fieldList(schema)}}`);
  const isReal = (bound?: number): boolean => bound !== undefined && Math.abs(bound) < Number.MAX_SAFE_INTEGER;
  const range = `${isReal(minimum) ? ` from ${minimum}` : ''}${isReal(maximum) ? ` to ${maximum}` : ''}`;
  return [type ?? 'any'].flat().join(' or ') + range;
}

function paramLine(name: string, schema: Schema, isRequired: boolean): string {
  const fallback = schema.default === undefined ? '' : `=${JSON.stringify(schema.default)}`;
  const about = schema.description ? `: ${plain(schema.description)}` : '';
  return `${code(name + (isRequired ? '*' : fallback))} (${typeOf(schema)})${about}`;
}

function nested(schema: Schema): string {
  const inner = schema.anyOf?.find(({ type }) => type !== 'null') ?? schema;
  if (inner.type === 'array') return `[${nested((inner.items ?? {}) as Schema)}]`;
  return inner.properties ? `{${fieldList(inner)}}` : '';
}

/** Like `@workspace, title?, panes[{Pane}]`. `self` is a shape that is being spelt out. */
function fieldList(schema: Schema, self?: string): string {
  const fields = fieldsOf(schema);
  const shape = SHAPES.find(
    ({ name, schema }) => name !== self && Object.keys(fieldsOf(schema)).every((key) => key in fields),
  );
  const names = Object.entries(fields).flatMap(([name, field]) => {
    const kind = /^(.+)_(id|ref)$/.exec(name)?.[1];
    const isPair = kind && `${kind}_id` in fields && `${kind}_ref` in fields;
    if ((shape && name in fieldsOf(shape.schema)) || (isPair && name.endsWith('_ref'))) return [];
    return `${isPair ? `@${kind}` : name}${schema.required?.includes(name) ? '' : '?'}${nested(field)}`;
  });
  return [...(shape ? [shape.name] : []), ...names].join(', ');
}

function methodSection(method: Method): string {
  const params = jsonOf(method.params, 'input');
  const isRequired = (name: string): boolean => params.required?.includes(name) ?? false;
  const entries = Object.entries(fieldsOf(params));
  const common = entries
    .filter((entry) => isShared(...entry))
    .map(([name]) => code(isRequired(name) ? `${name}*` : name));
  const aliases = Object.entries(method.aliases ?? {}).map(([alias, name]) => `${code(alias)} for ${code(name)}`);
  const tool =
    method.tool === false ? 'No tool' : `Tool: ${code(toolNameOf(method))}${isListed(method) ? ', listed' : ''}`;
  return paragraphs(
    `### ${code(method.name)}`,
    `${plain(method.description)} Effect: ${method.effect}. ${tool}.`,
    bullets([
      ...entries
        .filter((entry) => !isShared(...entry))
        .map(([name, schema]) => paramLine(name, schema, isRequired(name))),
      ...(common.length ? [`Shared: ${common.join(', ')}`] : []),
      ...(aliases.length ? [`Also: ${aliases.join(', ')}`] : []),
      `Result: ${code(fieldList(jsonOf(method.result, 'output')) || '{}')}`,
    ]),
  );
}

export function methodReference(): string {
  const groupOf = ({ name }: Method): string => name.replace(/\..*/, '');
  return paragraphs(
    '## Shared params',
    bullets(Object.entries(SHARED).map(([name, schema]) => paramLine(name, schema, false))),
    '## Shapes',
    bullets(SHAPES.map(({ name, schema }) => `${name}: ${code(fieldList(schema, name))}`)),
    ...[...new Set(publicMethods.map(groupOf))].flatMap((group) => [
      `## ${group}`,
      ...publicMethods.filter((method) => groupOf(method) === group).map(methodSection),
    ]),
  );
}
