import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, type ReactNode, useContext, useLayoutEffect, useRef, useState } from 'react';
import type { Point, Rect } from '../../../base/geometry.ts';
import type { TabDestination } from '../dragging/destinations.ts';

/** Where the pointer is, and the rectangle that it hit, both in the host's cells. */
export interface Pointer extends Point {
  rect: Rect;
}

/** Has the pointer until the button is let go. */
export interface Drag {
  move(at: Point): void;
  drop(at: Point): void;
  /** Escape was pressed. */
  cancel(): void;
}

/** An event goes to the innermost box under the pointer that has a handler for it. */
export interface HitHandlers {
  onClick?(pointer: Pointer): void;
  onDoubleClick?(pointer: Pointer): void;
  onMiddleClick?(pointer: Pointer): void;
  onRightClick?(pointer: Pointer): void;
  /** The pointer has come over it. Every box under the pointer hears this. */
  onHover?(): void;
  onLeave?(): void;
  /** One line, shown once the pointer has rested on it. */
  hint?(): string;
  /** Where something that is dropped on it would go. */
  landing?(pointer: Pointer): TabDestination;
  /** `step` is -1 for up or left, and 1 for down or right. */
  onWheel?(step: number): void;
  /** The pointer has left the cell where the button went down, which is `from`. */
  onDrag?(from: Pointer): Drag | undefined;
}

export interface HitBox {
  readonly element: DOMElement;
  readonly handlers: HitHandlers;
  setHovered(hovered: boolean): void;
}

/** The hit boxes of the region that a component is in. */
export const HitBoxes = createContext(new Set<HitBox>());

interface HitProps extends HitHandlers, BoxProps {
  children?: ReactNode | ((hovered: boolean) => ReactNode);
}

/** A box that the mouse can hit. Children given as a function are drawn again when the pointer comes or goes. */
export function Hit(props: HitProps): ReactNode {
  const { children, onClick, onDoubleClick, onMiddleClick, onRightClick, onWheel, onDrag, ...others } = props;
  const { onHover, onLeave, hint, landing, ...boxProps } = others;
  const boxes = useContext(HitBoxes);
  const element = useRef<DOMElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [hovered, setHovered] = useState(false);

  useLayoutEffect(() => {
    const box: HitBox = {
      // Ink makes a box anew when it gains or loses a background, and frees the old one's layout.
      get element() {
        return element.current as DOMElement;
      },
      get handlers() {
        return latest.current;
      },
      setHovered: (isHovered) => {
        if (isHovered) latest.current.onHover?.();
        else latest.current.onLeave?.();
        if (typeof latest.current.children === 'function') setHovered(isHovered);
      },
    };
    boxes.add(box);
    return () => void boxes.delete(box);
  }, [boxes]);

  return (
    <Box ref={element} {...boxProps}>
      {typeof children === 'function' ? children(hovered) : children}
    </Box>
  );
}
