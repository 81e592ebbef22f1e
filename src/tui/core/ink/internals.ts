import chalk from 'chalk';
import { type DOMElement, type TextProps, Transform } from 'ink';
import { createElement, type ReactNode, useContext } from 'react';
import colorize from '../../../../node_modules/ink/build/colorize.js';
import { backgroundContext } from '../../../../node_modules/ink/build/components/BackgroundContext.js';
import Output from '../../../../node_modules/ink/build/output.js';
import reconciler from '../../../../node_modules/ink/build/reconciler.js';
import type { Rect } from '../../../base/geometry.ts';
import { drawOperations, type Operation } from './canvas.ts';

/* The private parts of Ink 6.8.0 that we use. */

/** Has Ink put its frames together with our canvas. */
export function installCanvas(): void {
  Output.prototype.get = function get(this: Output): { output: string; height: number } {
    const { width, height, operations } = this as unknown as { width: number; height: number; operations: Operation[] };
    return { output: drawOperations(operations, width, height), height };
  };
}

export const inColor = (text: string, color: string | undefined): string => colorize(text, color, 'foreground');

const ATTRIBUTES = [
  ['bold', 'bold'],
  ['italic', 'italic'],
  ['underline', 'underline'],
  ['dimColor', 'dim'],
  ['inverse', 'inverse'],
] as const;

type Run = Pick<TextProps, 'color' | 'bold' | 'italic' | 'underline' | 'dimColor' | 'inverse'> & {
  text: string;
  background?: string;
};

/**
 * A line that is already cut to its box. Ink remembers every text that it measures and never forgets one, while a client
 * draws new statuses for weeks. So Ink measures one space, and is given the line only as it draws.
 */
export function FittedLine({ runs, background }: { runs: Run[]; background?: string }): ReactNode {
  const inherited = useContext(backgroundContext);
  const painted = runs.map((run) => {
    const text = colorize(inColor(run.text, run.color), run.background ?? background ?? inherited, 'background');
    return ATTRIBUTES.reduce((styled, [name, style]) => (run[name] ? chalk[style](styled) : styled), text);
  });
  return createElement(Transform, { transform: () => painted.join('') }, ' ');
}

/** Renders the state changes that `action` makes before it returns, so that the next key meets the new state. */
export function flushSync(action: () => void): void {
  (reconciler as unknown as { flushSyncFromReconciler(action: () => void): void }).flushSyncFromReconciler(action);
}

/** Where a box was laid out, relative to its root. */
export function rectOf(element: DOMElement): Rect {
  const rect = {
    x: 0,
    y: 0,
    width: element.yogaNode?.getComputedWidth() ?? 0,
    height: element.yogaNode?.getComputedHeight() ?? 0,
  };
  for (let node: DOMElement | undefined = element; node; node = node.parentNode) {
    rect.x += node.yogaNode?.getComputedLeft() ?? 0;
    rect.y += node.yogaNode?.getComputedTop() ?? 0;
  }
  return rect;
}

/** The boxes around one, innermost first. */
export function ancestorsOf(element: DOMElement): DOMElement[] {
  return element.parentNode ? [element.parentNode, ...ancestorsOf(element.parentNode)] : [];
}

/** Whether a box cuts off what reaches out of it. */
export function clips({ style }: DOMElement): boolean {
  return style.overflowX === 'hidden' || style.overflowY === 'hidden';
}
