import { cellsOfExtent } from '../../../../../base/geometry.ts';
import type { ParamsOf } from '../../../../../protocol/methods/index.ts';
import type { Place } from '../../tree.ts';
import type { Args } from '../args.ts';
import { withoutStyles } from '../styles.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { givenVariables } from '../values.ts';

/** The server moves a popup back until it fits. */
const FAR_EDGE = 10_000;
const NOT_FOUND = 127;

function extent(args: Args, tmux: Tmux, place: Place, flag: 'w' | 'h'): string {
  const value = tmux.expand(args.get(flag) ?? '50%', place);
  const fault = /^\d+%?$/.test(value) ? Number.parseInt(value, 10) === 0 && 'too small' : 'invalid';
  if (fault) throw new Error(`${flag === 'w' ? 'width' : 'height'} ${fault}`);
  return value;
}

/** Undefined is the middle, which also stands in for the mouse and the status line's entries. */
function position(
  word: string | undefined,
  named: Record<string, number>,
  tmux: Tmux,
  place: Place,
): number | undefined {
  if (word === undefined) return undefined;
  const at = named[word] ?? Number.parseInt(tmux.expand(word, place), 10);
  return Number.isNaN(at) ? undefined : Math.max(0, at);
}

async function displayPopup(args: Args, tmux: Tmux, place: Place): Promise<void> {
  const person = tmux.findPerson(args.get('c'), place);
  if (args.has('C')) return person.popup?.close();
  const [width, height] = [extent(args, tmux, place, 'w'), extent(args, tmux, place, 'h')];
  const { frame } = place.pane;
  const x = position(args.get('x'), { R: FAR_EDGE, P: frame.x }, tmux, place);
  // tmux names the row below the popup.
  const bottom = position(args.get('y'), { S: FAR_EDGE, P: frame.y + frame.height }, tmux, place);
  const [directory, title] = [args.get('d'), args.get('T')];
  const [command, ...rest] = args.operands;
  const params: ParamsOf<'popup.open'> = {
    surface_id: place.surface.id,
    ...(rest.length ? { argv: args.operands } : { command: command || undefined }),
    cwd: directory && tmux.path(tmux.expand(directory, place)),
    env: { ...tmux.shimVariables(place), ...givenVariables(args) },
    title: (title && withoutStyles(tmux.expand(title, place)).trim()) || undefined,
    width,
    height,
    x,
    y: bottom === undefined ? undefined : Math.max(0, bottom - cellsOfExtent(height, place.session.rows)),
    border: !args.has('B') && args.get('b') !== 'none',
    remain: (['always', 'never'] as const)[args.all('E').length] ?? 'on_failure',
  };
  const { exit_code } = await tmux.wait(tmux.call('popup.open', params, { connection: person.connection }));
  // The popup has closed before its shell's complaint could be read.
  if (tmux.caller.client && exit_code === NOT_FOUND) throw new Error(`'${command}' returned ${exit_code}`);
  tmux.exitCode = exit_code;
}

export const popupCommand: TmuxCommand = {
  name: 'display-popup',
  usage:
    '[-BCE] [-b border-lines] [-c target-client] [-d start-directory] [-e environment] [-h height] [-s style] ' +
    '[-S border-style] [-t target-pane] [-T title] [-w width] [-x position] [-y position] [shell-command [argument ...]]',
  target: 'pane',
  run: displayPopup,
};
