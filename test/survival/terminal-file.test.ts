import { appendFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTerminal, TerminalFile, terminalPath } from '../../src/server/core/saving/terminal-file.ts';
import { sandbox } from '../support/sandbox.ts';
import { anything, runs, sizes } from '../vt/output.ts';
import { open } from '../vt/support.ts';

const asTerminal = ({ vt }) => ({
  vt,
  save: () => ({ vt: vt.save(), shell: { state: 'unknown' }, commands: [] }),
});

const read = (folder: string, limit = 1000) => readTerminal(folder, 'id', limit);

function loaded(folder: string, limit = 1000) {
  const copy = open(30, 9, limit);
  copy.vt.load(read(folder, limit).record.vt);
  return copy;
}

test('a terminal is read back as it is, from its last save and its log', async (t) => {
  const { home } = sandbox(t);
  const step = fc.oneof(
    { arbitrary: fc.record({ print: anything }), weight: 4 },
    { arbitrary: fc.record({ lines: fc.constantFrom(1, 3, 40, 700, 2500) }), weight: 3 },
    { arbitrary: fc.constantFrom('save', 'save', 'save', 'compress', 'clear', 'crash', 'take over'), weight: 6 },
    { arbitrary: fc.record({ size: sizes }), weight: 2 },
  );
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 20 }),
    fc.constantFrom(0, 50, 3000),
    async (steps, limit) => {
      let terminal = open(40, 5, limit);
      let file = new TerminalFile(home, 'id');
      let count = 0;
      const print = (text: string) => {
        file.log.add(Buffer.from(text));
        terminal.vt.write(Buffer.from(text));
      };
      for (const each of ['save', ...steps, 'crash', 'save']) {
        const { vt } = terminal;
        if (each.print) print(each.print);
        if (each.lines)
          print(Array.from({ length: each.lines }, () => `${`${++count}`.padStart(38, '.')}\r\n`).join(''));
        const size = each.size && { cols: each.size.cols + 20, rows: each.size.rows * 3 };
        if (size && vt.resize(size.cols, size.rows)) file.log.add(size);
        if (each === 'compress') while (vt.history.compressNext());
        if (each === 'clear') vt.history.clear();
        if (['save', 'clear', 'take over'].includes(each)) await file.save(asTerminal(terminal), 'live');
        else if (each !== 'crash') continue;
        expect(read(home).hasLoss).toBe(false);
        const copy = loaded(home, limit);
        expect(copy.text(true)).toBe(terminal.text(true));
        expect({ ...copy.vt.save(), history: copy.vt.history.endId }).toEqual({
          ...vt.save(),
          history: vt.history.endId,
        });
        if (each === 'save' || each === 'clear') continue;
        file.log.end();
        terminal = copy;
        file = new TerminalFile(home, 'id', read(home, limit));
      }
      await file.remove();
    },
  );
  await fc.assert(property, runs(60));
});

test('a spinner costs its row, and not the screen', async (t) => {
  const terminal = open(200, 50);
  const file = new TerminalFile(sandbox(t).home, 'id');
  terminal.ask(`${`${'words '.repeat(30)}\r\n`.repeat(60)}-`);
  await file.save(asTerminal(terminal), 'text');
  const { size } = file.journal;
  terminal.ask('\r|');
  await file.save(asTerminal(terminal), 'text');
  expect(file.journal.size).toBeGreaterThan(size);
  expect(file.journal.size).toBeLessThan(size + 300);
});

test('a file that is cut or damaged anywhere gives the last whole save', async (t) => {
  const { home } = sandbox(t);
  const terminal = open();
  const file = new TerminalFile(home, 'id');
  const saves = [];
  for (let count = 0; count < 3; count++) {
    terminal.ask(`line ${count}\r\n`.repeat(8));
    await file.save(asTerminal(terminal), 'text');
    saves.push({ size: file.journal.size, text: terminal.text() });
  }
  const path = terminalPath(home, 'id');
  const bytes = readFileSync(path);
  for (let at = saves[0].size + 1; at < bytes.length; at += 37) {
    const { text } = saves.findLast(({ size }) => size <= at);
    writeFileSync(
      path,
      bytes.map((byte, index) => (index === at ? byte ^ 1 : byte)),
    );
    expect(read(home).fault).toBeDefined();
    expect(loaded(home).text()).toBe(text);
    truncateSync(path, at);
    expect(loaded(home).text()).toBe(text);
  }
  writeFileSync(path, 'programa journal 3\n');
  expect(read(home)).toMatchObject({ fault: 'newer', record: undefined });
});

test('a save that was cut off by a kill loses nothing', async (t) => {
  const { home } = sandbox(t);
  const terminal = open();
  const file = new TerminalFile(home, 'id');
  await file.save(asTerminal(terminal), 'live');
  file.log.add(Buffer.from('logged'));
  file.log.end();
  appendFileSync(terminalPath(home, 'id'), 'half an entry');
  expect(read(home)).toMatchObject({ fault: 'cut', hasLoss: false });
  expect(loaded(home).text()).toContain('logged');
});
