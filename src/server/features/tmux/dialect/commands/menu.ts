import type { Point } from '../../../../../base/geometry.ts';
import type { MenuLine } from '../../../../../protocol/client-requests.ts';
import { keyName } from '../../../../core/settings/keys.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import { withoutStyles } from '../styles.ts';
import { markOf, type Tmux, type TmuxCommand } from '../tmux.ts';

/** An item is a name, a key and a command. An empty name stands alone, for a separator. */
function readItems(words: string[], expand: (format: string) => string): { line: MenuLine; command: string }[] {
  const items: ReturnType<typeof readItems> = [];
  for (let at = 0; at < words.length; at += words[at] ? 3 : 1) {
    const [name, key, command] = words.slice(at, at + 3);
    if (!name) {
      if (items.at(-1)?.line) items.push({ line: null, command: '' });
      continue;
    }
    if (command === undefined) throw new Error('not enough arguments');
    const label = withoutStyles(expand(name));
    const line = {
      label: label.replace(/^-/, ''),
      key: key ? keyName(key) : undefined,
      disabled: label.startsWith('-'),
    };
    if (label) items.push({ line, command: expand(command) });
  }
  return items;
}

/** At the mouse, or at numbers. Every other place is the middle of the screen. */
function corner(args: Args, tmux: Tmux, { pane }: Place, height: number): Point | undefined {
  const { mouse } = tmux.caller;
  if (mouse && args.get('x') === 'M') return { x: pane.content.x + mouse.x, y: pane.content.y + mouse.y };
  const [x, bottom] = [Number(args.get('x')), Number(args.get('y'))];
  return Number.isInteger(x + bottom) ? { x, y: Math.max(0, bottom - height) } : undefined;
}

export const menuCommand: TmuxCommand = {
  name: 'display-menu',
  usage:
    '[-MO] [-b border-lines] [-c target-client] [-H selected-style] [-s style] [-S border-style] [-t target-pane] ' +
    '[-T title] [-x position] [-y position] name [key command ...]',
  target: 'pane',
  async run(args, tmux, place) {
    const person = tmux.findPerson(args.get('c'), place);
    const expand = (format: string): string => tmux.expand(format, place);
    const items = readItems(args.operands, expand);
    if (items.length === 0) return;
    const lines = items.map(({ line }) => line);
    const title = withoutStyles(expand(args.get('T') ?? '')).trim();
    const at = corner(args, tmux, place, lines.length + 2);
    const { text } = await tmux.wait(person.requests.ask({ kind: 'menu', title, lines, at }));
    if (text === undefined) return;
    tmux.current = markOf(place);
    await tmux.runScript(items[Number(text)]?.command ?? '');
  },
};
