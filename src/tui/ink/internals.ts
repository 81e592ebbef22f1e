import type { DOMElement } from 'ink';
import Output from '../../../node_modules/ink/build/output.js';
import reconciler from '../../../node_modules/ink/build/reconciler.js';
import type { Rect } from '../../base/geometry.ts';
import { drawOperations, type Operation } from './canvas.ts';

/* The private parts of Ink 6.8.0 that we use. */

/** Has Ink put its frames together with our canvas. */
export function installCanvas(): void {
  Output.prototype.get = function get(this: Output): { output: string; height: number } {
    const { width, height, operations } = this as unknown as { width: number; height: number; operations: Operation[] };
    return { output: drawOperations(operations, width, height), height };
  };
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
