import { createContext, useContext, useLayoutEffect, useRef } from 'react';
import type { KeyEvent, PasteEvent } from '../../../vt/input/events.ts';
import { formatKey } from '../../../vt/input/key-names.ts';
import { typedText } from '../../../vt/input/keys.ts';

export interface KeyPress {
  /** As in tmux: `Enter`, `C-a`, `Up`, `q`. A paste is `Paste`. */
  name: string;
  /** What it would type. */
  text?: string;
}

/** Returns true if it has used the key. */
export type KeyHandler = (key: KeyPress) => boolean;

export function keyPressOf(event: KeyEvent | PasteEvent): KeyPress {
  return event.type === 'paste'
    ? { name: 'Paste', text: event.text }
    : { name: formatKey(event), text: typedText(event) };
}

/** The key handlers of the region that a component is in. Of those mounted together, the innermost comes first. */
export const KeyHandlers = createContext(new Set<KeyHandler>());

/** Takes keys while the component's region has them. */
export function useKeys(handler: KeyHandler): void {
  const handlers = useContext(KeyHandlers);
  const latest = useRef(handler);
  latest.current = handler;
  useLayoutEffect(() => {
    const call: KeyHandler = (key) => latest.current(key);
    handlers.add(call);
    return () => void handlers.delete(call);
  }, [handlers]);
}
