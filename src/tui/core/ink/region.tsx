import { EventEmitter } from 'node:events';
import chalk from 'chalk';
import { Box, type Instance, render } from 'ink';
import type { ReactNode } from 'react';
import { contains, intersection, type Point, type Rect, translated } from '../../../base/geometry.ts';
import type { Cells } from '../../../vt/cells.ts';
import type { Layer } from '../compositor/compositor.ts';
import { type HitBox, HitBoxes } from './hit.tsx';
import { ancestorsOf, clips, flushSync, installCanvas, rectOf } from './internals.ts';
import { type KeyHandler, KeyHandlers, type KeyPress } from './keys.ts';
import { type Mark, Marks, withInsets } from './marks.tsx';
import { type Finish, lineToCells } from './to-cells.ts';

// The compositor reduces colours to what the host has.
chalk.level = 3;
installCanvas();

export interface FoundHit {
  box: HitBox;
  /** In the host's cells. */
  rect: Rect;
}

/** One Ink root, drawn into cells. It is a layer of the compositor. */
export class Region {
  /** In the host's cells. Its owner places it. */
  rect: Rect = { x: 0, y: 0, width: 0, height: 0 };
  restyleBelow: Layer['restyleBelow'];
  clickThrough = false;

  private readonly hitBoxes = new Set<HitBox>();
  private readonly keyHandlers = new Set<KeyHandler>();
  private readonly stdout;
  private instance: Instance | undefined;
  private lines: string[] = [];
  private finish: Finish | undefined;
  private drawnRows: Cells[] = [];
  private finishedRows: Cells[] | undefined;
  private readonly marks = { all: new Set<Mark>(), changed: () => this.changed() };

  /** `onChange` is called when it has drawn something new, also of its own accord. */
  constructor(private readonly onChange: () => void) {
    const write = (frame: string, done?: () => void): boolean => {
      if (done) done();
      else this.takeFrame(frame);
      return true;
    };
    this.stdout = Object.assign(new EventEmitter(), { columns: 1, write });
  }

  get rows(): Cells[] {
    this.finishedRows ??= withInsets(this.drawnRows, this.marks.all);
    return this.finishedRows;
  }

  /** Where its `<Caret>` is, in the host's cells. */
  get caret(): Point | undefined {
    const mark = [...this.marks.all].find(({ rows, link }) => !rows && link === undefined);
    const at = mark && translated(rectOf(mark.element), this.rect);
    return at && contains(this.rect, at) ? { x: at.x, y: at.y } : undefined;
  }

  draw(content: ReactNode, width: number, finish?: Finish): void {
    if (finish !== this.finish) {
      this.finish = finish;
      // Ink may have nothing new to draw.
      this.takeFrame(this.lines.splice(0).join('\n'));
    }
    this.stdout.columns = Math.max(1, width);
    const tree = (
      <HitBoxes value={this.hitBoxes}>
        <KeyHandlers value={this.keyHandlers}>
          <Marks value={this.marks}>
            <Box width={width} flexDirection="column">
              {content}
            </Box>
          </Marks>
        </KeyHandlers>
      </HitBoxes>
    );
    if (this.instance) {
      this.instance.rerender(tree);
      return;
    }
    // `debug` makes Ink write each whole frame at once, even when CI is set.
    const streams = { stdout: this.stdout, stderr: this.stdout, stdin: new EventEmitter() } as object;
    this.instance = render(tree, {
      ...streams,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
  }

  /** Innermost first. */
  hitsAt(point: Point): FoundHit[] {
    const found = [...this.hitBoxes].flatMap((box) => {
      const rect = translated(rectOf(box.element), this.rect);
      if (!contains(rect, point)) return [];
      const around = ancestorsOf(box.element);
      const visible = around
        .filter(clips)
        .reduce((part, outer) => intersection(part, translated(rectOf(outer), this.rect)), rect);
      return contains(visible, point) ? [{ box, rect, depth: around.length }] : [];
    });
    return found.sort((a, b) => b.depth - a.depth);
  }

  /** True if a component has used it. */
  press(key: KeyPress): boolean {
    let used = false;
    flushSync(() => {
      used = [...this.keyHandlers].some((handler) => handler(key));
    });
    return used;
  }

  unmount(): void {
    this.instance?.unmount();
    this.instance?.cleanup();
  }

  private takeFrame(frame: string): void {
    const lines = frame === '' ? [] : frame.split('\n');
    const known = new Map(this.lines.map((line, y) => [line, this.drawnRows[y]]));
    this.drawnRows = lines.map((line) => known.get(line) ?? lineToCells(line, this.finish));
    this.lines = lines;
    this.changed();
  }

  private changed(): void {
    this.finishedRows = undefined;
    this.onChange();
  }
}
