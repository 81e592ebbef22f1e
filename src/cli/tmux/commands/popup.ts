import { cellsOfExtent } from '../../../base/geometry.ts';
import { absolutePath } from '../../params.ts';
import type { Args } from '../args.ts';
import type { Place } from '../target.ts';
import type { Tmux, TmuxCommand } from '../tmux.ts';
import { givenVariables, withoutStyles } from '../values.ts';
import { targetNear } from './interactive.ts';

/** The server moves a popup back until it fits. */
const FAR_EDGE = 10_000;

async function extent(args: Args, tmux: Tmux, place: Place, flag: 'w' | 'h'): Promise<string> {
  const value = await tmux.expand(args.get(flag) ?? '50%', place);
  const fault = /^\d+%?$/.test(value) ? Number.parseInt(value, 10) === 0 && 'too small' : 'invalid';
  if (fault) throw new Error(`${flag === 'w' ? 'width' : 'height'} ${fault}`);
  return value;
}

/** Undefined is the middle, which also stands in for the mouse and the status line's entries. */
async function position(
  word: string | undefined,
  named: Record<string, number>,
  tmux: Tmux,
  place: Place,
): Promise<number | undefined> {
  if (word === undefined) return undefined;
  const at = named[word] ?? Number.parseInt(await tmux.expand(word, place), 10);
  return Number.isNaN(at) ? undefined : Math.max(0, at);
}

async function displayPopup(args: Args, tmux: Tmux, place: Place): Promise<void> {
  const target = await targetNear(args.get('c'), tmux, place);
  if (args.has('C')) return void (await tmux.call('popup.close', target));
  const [width, height] = [await extent(args, tmux, place, 'w'), await extent(args, tmux, place, 'h')];
  const { frame } = place.pane;
  const x = await position(args.get('x'), { R: FAR_EDGE, P: frame.x }, tmux, place);
  // tmux names the row below the popup.
  const bottom = await position(args.get('y'), { S: FAR_EDGE, P: frame.y + frame.height }, tmux, place);
  const [directory, title] = [args.get('d'), args.get('T')];
  const [command, ...rest] = args.operands;
  const { exit_code } = await tmux.call('popup.open', {
    ...target,
    ...(rest.length ? { argv: args.operands } : { command: command || undefined }),
    cwd: directory && absolutePath(await tmux.expand(directory, place)),
    env: givenVariables(args),
    title: (title && withoutStyles(await tmux.expand(title, place)).trim()) || undefined,
    width,
    height,
    x,
    y: bottom === undefined ? undefined : Math.max(0, bottom - cellsOfExtent(height, place.session.rows)),
    border: !args.has('B') && args.get('b') !== 'none',
    remain: (['always', 'never'] as const)[args.all('E').length] ?? 'on_failure',
  });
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
