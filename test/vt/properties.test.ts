import { deserialize, serialize } from 'node:v8';
import type { Terminal } from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packCells, unpackCells, unpackWithTabs } from '../../src/vt/packed.ts';
import { coreOf } from '../../src/vt/xterm/internals.ts';
import { withSpacesForTabs } from '../../src/vt/xterm/tabs.ts';
import { createEmulator } from '../support/host-terminal.ts';
import { anything, ordinary, outputOf, runs, sgr, sizes, unicode, words } from './output.ts';
import { open } from './support.ts';

const stepsOf = <T>(piece: fc.Arbitrary<T>) =>
  fc.array(fc.oneof({ arbitrary: piece, weight: 8 }, sizes), { maxLength: 60, size: 'max' });

/** Through xterm's public API. A blank cell is only its width: stock xterm.js keeps no tabs. */
function cellsOf({ buffer: { active }, rows, cols }: Terminal) {
  const grid = Array.from({ length: rows }, (_, y) =>
    Array.from({ length: cols }, (_, x) => {
      const cell = active.getLine(active.baseY + y)?.getCell(x);
      if (!cell || !withSpacesForTabs(cell.getChars()).trim()) return `${cell?.getWidth()}`;
      const flags = [cell.isBold(), cell.isDim(), cell.isItalic(), cell.isUnderline(), cell.isInverse()].map(Boolean);
      const colors = [cell.getFgColorMode(), cell.getFgColor(), cell.getBgColorMode(), cell.getBgColor()];
      return [cell.getChars(), cell.getWidth(), ...colors, ...flags.map(Number)].join();
    }).join(' | '),
  );
  return { grid, x: active.cursorX, y: active.cursorY };
}

test.for(['', '\x1b[4h'])('ordinary output after %j leaves the same cells as in stock xterm.js', (mode) => {
  const roomy = fc.record({ cols: fc.integer({ min: 9, max: 20 }), rows: fc.integer({ min: 2, max: 7 }) });
  fc.assert(
    fc.property(roomy, outputOf(ordinary), ({ cols, rows }, pieces) => {
      const { vt, ask } = open(cols, rows);
      const stock = createEmulator(cols, rows);
      // With scrollback, it throws at an ED 1 on the last cell.
      stock.options.scrollback = 0;
      ask(mode + pieces.join(''));
      coreOf(stock)._inputHandler.parse(mode + pieces.join(''));
      expect(cellsOf(vt.screen.xterm)).toEqual(cellsOf(stock));
    }),
    runs(400),
  );
});

test('history loses and doubles no line, whatever the scrolling and resizing', () => {
  const line = fc.array(fc.oneof(words, unicode, sgr), { maxLength: 5 });
  const step = fc.oneof(
    { arbitrary: fc.record({ line }), weight: 4 },
    fc.record({ scroll: fc.integer({ min: 1, max: 9 }), keep: fc.nat(3) }),
    fc.record({ inRegion: line, keep: fc.nat(3) }),
    fc.constant({ clear: true }),
    fc.record({ editor: sizes }),
  );
  fc.assert(
    fc.property(sizes, stepsOf(step), ({ cols, rows }, steps) => {
      const { vt, ask, text } = open(cols, rows, 10_000);
      const printed: string[] = [];
      const numbered = (pieces: string[]) => {
        const body = `<${printed.length}${pieces.join('')}>`;
        printed.push(body.replace(/\x1b\[[\d;:]*m/g, ''));
        return `${body}\x1b[m\r\n`;
      };
      const toBottom = () => ask(`\x1b[r\x1b[999H`);
      // As Codex does: the rows above a fixed area scroll.
      const region = (keep: number) => ask(`\x1b[1;${Math.max(2, vt.screen.rows - keep)}r`);
      for (const step of steps) {
        if ('cols' in step) vt.resize(step.cols, step.rows);
        else if ('line' in step) ask(numbered(step.line));
        else if ('clear' in step) ask('\x1b[2J\x1b[H');
        else if ('editor' in step) {
          ask('\x1b[?1049hediting\r\n\n\n\n');
          vt.resize(step.editor.cols, step.editor.rows);
          ask('\x1b[?1049l');
        } else {
          // The fixed area is made blank first, so that no line straddles the margin.
          toBottom();
          ask('\n'.repeat(step.keep));
          region(step.keep);
          ask(
            'scroll' in step
              ? `\x1b[${step.scroll}S`
              : `\x1b[${vt.screen.margins.bottom + 1}H${numbered(step.inRegion)}`,
          );
          toBottom();
        }
      }
      expect(text().split('\n').filter(Boolean)).toEqual(printed);
    }),
    runs(400),
  );
});

test('a terminal that is saved and loaded at any byte ends the same as one that is not', () => {
  fc.assert(
    fc.property(sizes, outputOf(anything), fc.nat(), fc.boolean(), ({ cols, rows }, pieces, at, isLate) => {
      const bytes = Buffer.from(pieces.join(''));
      const cut = at % (bytes.length + 1);
      const [whole, first, second] = [open(cols, rows), open(cols, rows), open(30, 9)];
      const replies = whole.ask(bytes);
      // With no time at all, it is saved with a backlog.
      first.vt.write(bytes.subarray(0, cut), isLate ? 0 : undefined);
      second.ask('\x1b[?1049h\x1b[31mused\x1b]2;half');
      second.vt.load(deserialize(serialize(first.vt.save())));
      expect(first.heard.replies + second.ask(bytes.subarray(cut))).toBe(replies);
      expect(second.vt.save()).toEqual(whole.vt.save());
      for (const { vt } of [whole, second]) vt.screen.endSynchronizedFrame();
      expect(second.vt.picture()).toEqual(whole.vt.picture());
      expect(second.text(true)).toBe(whole.text(true));
    }),
    runs(500),
  );
});

test('random bytes never throw, and the terminal works afterwards', () => {
  const syntax = fc.constantFrom(
    ...'\x1b\x1b[[]P_k?>=;;:$ #!"\'\\\x07\x18\u009b\u009d',
    '\x1b[',
    '\x1b[?',
    '2147483647',
  );
  const piece = fc.oneof(fc.uint8Array({ maxLength: 12 }), syntax, syntax, fc.string({ maxLength: 2 }), anything);
  fc.assert(
    fc.property(sizes, stepsOf(piece), ({ cols, rows }, steps) => {
      const { vt, ask, text } = open(cols, rows, 20);
      vt.watched = true;
      for (const step of steps) {
        if (typeof step === 'string' || step instanceof Uint8Array) ask(step);
        else vt.resize(step.cols, step.rows);
      }
      expect(text()).not.toMatch(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/);
      expect(ask('\x18\x1bcok\x1b[5n')).toMatch(/\x1b\[0n$/);
      expect(vt.picture()?.rows[0]).toBe('ok');
    }),
    runs(600),
  );
});

test('a packed row unpacks to the cells of the screen, and packs again to the same cells', () => {
  fc.assert(
    fc.property(sizes, stepsOf(anything), ({ cols, rows }, steps) => {
      const { vt, ask } = open(cols, rows);
      for (const step of steps) typeof step === 'string' ? ask(step) : vt.resize(step.cols, step.rows);
      vt.screen.readRows().forEach(({ packed }, y) => {
        const cells = unpackWithTabs(packed);
        expect(unpackWithTabs(packCells(cells))).toEqual(cells);
        expect(unpackCells(packed).glyphs).toEqual(cells.glyphs.map(withSpacesForTabs));
        expect(cells.glyphs.length).toBeLessThanOrEqual(vt.screen.cols);
        const line = vt.screen.xterm.buffer.active.getLine(y);
        for (let x = 0; x < vt.screen.cols; x++) {
          const cell = line?.getCell(x);
          const isWhole = cell?.getWidth() === 1 || (cell?.getWidth() === 2 && line?.getCell(x + 1)?.getWidth() === 0);
          if (!isWhole || !cell.getChars()) continue;
          expect(cells.glyphs[x]).toBe(cell.getChars());
          expect((cells.styles[x]?.fg ?? 0) & 0xffffff).toBe(Math.max(0, cell.getFgColor()));
        }
      });
    }),
    runs(300),
  );
});

test('the picture misses no changed row', () => {
  const write = fc.array(anything, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(sizes, stepsOf(write), ({ cols, rows }, steps) => {
      const [kept, reread] = [open(cols, rows), open(cols, rows)];
      kept.vt.watched = true;
      for (const step of steps) {
        for (const { vt, ask } of [kept, reread])
          typeof step === 'string' ? ask(step) : vt.resize(step.cols, step.rows);
        reread.vt.screen.markDirty();
        if (!kept.vt.screen.isSynchronized) expect(kept.vt.picture()).toEqual(reread.vt.picture());
      }
    }),
    runs(300),
  );
});
