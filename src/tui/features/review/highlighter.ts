import { parentPort } from 'node:worker_threads';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import haskell from 'highlight.js/lib/languages/haskell';
import nix from 'highlight.js/lib/languages/nix';
import protobuf from 'highlight.js/lib/languages/protobuf';
import scala from 'highlight.js/lib/languages/scala';
import { common, createLowlight } from 'lowlight';
import type { SyntaxKind } from '../../core/theme.ts';
import type { Job, Token } from './syntax.ts';

/* The thread that finds the syntax in code. It is a bundle of its own, and nothing else loads highlight.js. */

const lowlight = createLowlight({ ...common, dart, dockerfile, elixir, haskell, nix, protobuf, scala });
lowlight.registerAlias({ xml: ['vue', 'svelte', 'htm'], python: ['pyi'], ruby: ['gemfile', 'rakefile'] });

const SCOPES: Record<SyntaxKind, string> = {
  keyword: 'keyword doctag template-tag name selector-tag section bullet',
  string: 'string regexp code link addition',
  constant: 'number literal symbol meta variable template-variable attr attribute',
  comment: 'comment quote',
  function: 'title selector-id selector-class selector-pseudo',
  type: 'type built_in class_',
};
const KINDS = new Map(
  Object.entries(SCOPES).flatMap(([kind, scopes]) => scopes.split(' ').map((scope) => [scope, kind as SyntaxKind])),
);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function tokensOf({ path, lines }: Job): Token[][] {
  const name = (path.split('/').at(-1) as string).toLowerCase().split('.');
  const language = name.at(-1) as string;
  if (!lowlight.registered(language)) return [];
  const text = lines.join('\n');
  // A hunk can begin in the middle of a comment.
  const opening = /^\s*\*(\s|\/|$)/.test(lines[0] as string) && /^\s*\*\//m.test(text) ? '/*' : '';
  const rows: Token[][] = [[]];
  const visit = (node: Node, outer: SyntaxKind | undefined): void => {
    if (node.type === 'text') {
      for (const [index, { length }] of node.value.split('\n').entries()) {
        if (index > 0) rows.push([]);
        if (length > 0) rows.at(-1)?.push([length, outer]);
      }
    } else if (node.type === 'element') {
      const scopes = (node.properties.className as string[]).map((each) => each.replace('hljs-', ''));
      const kind = scopes.map((scope) => KINDS.get(scope)).findLast(Boolean);
      for (const child of node.children) visit(child, kind ?? (scopes[0] === 'subst' ? undefined : outer));
    }
  };
  for (const node of lowlight.highlight(language, `${opening}\n${text}`).children) visit(node, undefined);
  return rows.slice(1);
}

parentPort?.on('message', (jobs: Job[]) => parentPort?.postMessage(jobs.map(tokensOf)));
