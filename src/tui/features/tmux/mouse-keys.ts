import { ALT, CTRL, type MouseEvent, SHIFT } from '../../../vt/input/events.ts';

const BUTTONS: Partial<Record<MouseEvent['button'], number>> = { left: 1, middle: 2, right: 3 };
const WHEELS: Partial<Record<MouseEvent['button'], string>> = { wheelUp: 'WheelUp', wheelDown: 'WheelDown' };
const CLICKS = ['MouseDown', 'DoubleClick', 'TripleClick'];

/** tmux's name for a press over a pane, like `M-MouseDown3Pane`. `clicks` counts quick presses. */
export function mouseKeyOf({ action, button, mods }: MouseEvent, clicks: number): string | undefined {
  const name = BUTTONS[button] ? `${CLICKS[(clicks - 1) % CLICKS.length]}${BUTTONS[button]}` : WHEELS[button];
  if (action !== 'press' || !name) return undefined;
  return `${mods & CTRL ? 'C-' : ''}${mods & ALT ? 'M-' : ''}${mods & SHIFT ? 'S-' : ''}${name}Pane`;
}
