// Our entries in an agent's JSON file of hooks.
import type { Node } from 'jsonc-parser';
import type { HookEntry } from '../../agents/kit/agent.ts';
import { isOwnCommand } from '../../agents/kit/hook-commands.ts';
import { formattingOf, parseObject } from '../../base/files/jsonc.ts';
import { lineAt } from '../../base/files/text-file.ts';
import { append, insideOf, isBlank, memberOf, remove, withInside } from './json-edit.ts';
import type { Editor, Receipt } from './receipts.ts';

interface OwnHook {
  event: string;
  command: string;
  name?: string;
  /** The hook, or its whole group when it has that to itself. */
  node: Node;
}

/** The keys of a receipt's `blanks`. No event has a name like these. */
const [ROOT, HOOKS] = ['/', '/hooks'];

const nodeAt = (text: string, ...path: string[]): Node | undefined => path.reduce(memberOf, parseObject(text));
const pathOf = (key: string): string[] => (key === ROOT ? [] : key === HOOKS ? ['hooks'] : ['hooks', key]);
const itemsOf = (list: Node | undefined): Node[] => (list?.type === 'array' && list.children) || [];

function ownHooks(text: string): OwnHook[] {
  const hooks = nodeAt(text, 'hooks');
  return (hooks?.type === 'object' ? (hooks.children ?? []) : []).flatMap((property) => {
    const [name, list] = property.children as [Node, Node];
    return itemsOf(list).flatMap((entry) => {
      const grouped = itemsOf(memberOf(entry, 'hooks'));
      return [entry, ...grouped]
        .map((hook) => ({
          event: name.value,
          command: memberOf(hook, 'command')?.value,
          name: memberOf(hook, 'name')?.value,
          node: grouped.length === 1 ? entry : hook,
        }))
        .filter(({ command }) => isOwnCommand(command));
    });
  });
}

/** A container that our entries have left empty goes too, unless it was there before them. */
function tidied(text: string, key: string, { blanks }: Receipt): string {
  const container = nodeAt(text, ...pathOf(key));
  if (!container || !isBlank(text, container)) return text;
  if (key === ROOT || Object.hasOwn(blanks, key)) return withInside(text, container, blanks[key] ?? '');
  return remove(text, container);
}

function without(text: string, receipt: Receipt, isUnwanted: (hook: OwnHook, all: OwnHook[]) => boolean): string {
  const all = ownHooks(text);
  const hook = all.find((candidate) => isUnwanted(candidate, all));
  return hook ? without(tidied(remove(text, hook.node), hook.event, receipt), receipt, isUnwanted) : text;
}

/** Appends to the container that the key names, and notes how it looked if it was empty. */
function appendAt(text: string, key: string, receipt: Receipt, value: unknown, name?: string): string {
  const container = nodeAt(text, ...pathOf(key)) as Node;
  const wanted = name === undefined ? 'array' : 'object';
  if (container.type !== wanted) {
    throw new Error(`line ${lineAt(text, container.offset)}: "${pathOf(key).join('.')}" is not an ${wanted}`);
  }
  if (isBlank(text, container)) receipt.blanks[key] = insideOf(text, container);
  return append(text, container, value, name);
}

function withEntry(text: string, event: string, entry: object, receipt: Receipt): string {
  if (nodeAt(text, 'hooks', event)) return appendAt(text, event, receipt, entry);
  if (nodeAt(text, 'hooks')) return appendAt(text, HOOKS, receipt, [entry], event);
  return appendAt(text, ROOT, receipt, { [event]: [entry] }, 'hooks');
}

export function hooksFileEditor(registrations: HookEntry[], needsVersion = false): Editor {
  const isSame = (a: Omit<OwnHook, 'node'>, b: Omit<OwnHook, 'node'>): boolean =>
    a.event === b.event && a.command === b.command && a.name === b.name;
  const isOutdatedOrRepeated = (hook: OwnHook, all: OwnHook[]): boolean =>
    !registrations.some((wanted) => isSame(wanted, hook)) || all.find((other) => isSame(other, hook)) !== hook;

  return {
    isPresent: (text) => ownHooks(text).length > 0,

    install(original, receipt) {
      let text = original;
      if (!parseObject(text)) {
        const { eol } = formattingOf(text);
        receipt.addedRoot = `${/[^\r\n]$/.test(text) ? eol : ''}{}${eol}`;
        text += receipt.addedRoot;
      }
      if (needsVersion && !nodeAt(text, 'version')) {
        receipt.addedVersion = hasHooks(text) ? 'beside-hooks' : 'alone';
        text = appendAt(text, ROOT, receipt, 1, 'version');
      }
      // An entry with the right command stays as it is, with any timeout that the user gave it.
      const present = ownHooks(text);
      for (const wanted of registrations) {
        if (!present.some((hook) => isSame(hook, wanted))) text = withEntry(text, wanted.event, wanted.entry, receipt);
      }
      return without(text, receipt, isOutdatedOrRepeated);
    },

    uninstall(original, receipt) {
      if (!ownHooks(original).length) return original;
      let text = without(original, receipt, () => true);
      text = tidied(text, HOOKS, receipt);
      const version = nodeAt(text, 'version');
      // Hooks that the user has added since may need it.
      const isUnused = receipt.addedVersion === 'beside-hooks' || (receipt.addedVersion && !hasHooks(text));
      if (version && isUnused) text = remove(text, version);
      text = tidied(text, ROOT, receipt);
      const { addedRoot } = receipt;
      const isAsAdded = addedRoot && text.endsWith(addedRoot) && !parseObject(text)?.children?.length;
      return isAsAdded ? text.slice(0, -addedRoot.length) : text;
    },
  };
}

function hasHooks(text: string): boolean {
  return !!nodeAt(text, 'hooks')?.children?.some((property) => itemsOf(property.children?.[1]).length > 0);
}
