import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { TabRow, type TabRowProps } from '../../../../src/tui/core/panes/tab-row.tsx';
import { ASCII, frameOf, linesOf, PLAIN, pane, TINTED, tab } from '../components/chrome-support.tsx';

const row = (props: Partial<TabRowProps>) => (
  <TabRow
    pane={pane([tab('vim')])}
    width={40}
    focused
    zoomed={false}
    minimal={false}
    flashing={false}
    obstacles={{}}
    {...props}
  />
);
const text = (props: Partial<TabRowProps>, theme = PLAIN) => linesOf(row(props), theme).join('\n');
const twenty = Array.from({ length: 20 }, (_, index) => tab(`job-${index}`));

test('one tab is a plain header, and more have a close mark and a plus', () => {
  expect(text({})).toBe('▌❯ vim ━━━━━━━━━━━━━━━━━  +  ◫  ⊟  ↗  ×');
  expect(text({ width: 50, pane: pane([tab('vim'), tab('top')]) })).toBe(
    '▌❯ vim ×  ❯ top    + ━━━━━━━━━━━━━━━━  ◫  ⊟  ↗  ×',
  );
});

test('without colour, only the focused pane has the bar and the heavy rule', () => {
  expect(text({ focused: false })).toBe(' ❯ vim ─────────────────  +  ◫  ⊟  ↗  ×');
  expect(text({}, ASCII)).toBe('>> vim =================  +  |  -  z  x');
});

test('controls drop out in order, and close stays', () => {
  const controls = (width: number) => text({ width }).replace(/[^+◫⊟↗×]/g, '');
  expect([29, 28, 25, 22, 19, 10].map(controls)).toEqual(['+◫⊟↗×', '+◫↗×', '+↗×', '↗×', '×', '×']);
  expect(text({ minimal: true })).not.toMatch(/[+◫⊟↗×]/);
  expect(text({ zoomed: true })).toContain('↙');
});

test('a tab shows its pin, its exit code, its progress and that it is unread', () => {
  const progress = { value: 0.42, label: null, state: 'normal' } as const;
  const tabs = [
    tab('a', { pinned: true }),
    tab('b', { exitCode: 2 }),
    tab('c', { unread: true }),
    tab('d', { progress }),
  ];
  expect(text({ width: 70, pane: pane(tabs) })).toMatch(/^▌❯ a ▪ {2}✗ b exit 2 +❯ c ● +❯ d 42% /);
});

test('only an edge that hides tabs is marked, and the selected tab is in view', () => {
  const at = (selected: number) => text({ width: 70, pane: pane(twenty, selected) });
  expect(at(0)).toMatch(/^▌❯ job-0 ×.*\d›/);
  expect(at(10)).toMatch(/^‹\d.*▌❯ job-10 ×.*\d›/);
  expect(at(19)).toMatch(/^‹\d[^›]*▌❯ job-19 ×[^›]*$/);
});

test('where there are colours enough, an edge fades', () => {
  const colors = (count: number) =>
    new Set(frameOf(row({ width: 66, pane: pane(twenty.slice(0, count)) }), TINTED).match(/38;2;[\d;]+/g)).size;
  expect(colors(20)).toBeGreaterThan(colors(3) + 2);
});

test('the landing mark stands before its tab', () => {
  expect(text({ width: 60, pane: pane(twenty.slice(0, 2)), landingIndex: 1 })).toContain('job-0 × ┃❯ job-1');
});

test('any titles give one line of exactly the width, with the close control last and nothing that steers', () => {
  const piece = fc.constantFrom(
    'a',
    'word ',
    '漢',
    '🚀',
    '👨‍👩‍👧',
    'é',
    '\x1b[31m',
    '\x1b]0;x\x07',
    '\u202e',
    '\n',
    '\x9b',
  );
  const titles = fc.array(fc.array(piece, { maxLength: 30 }), { minLength: 1, maxLength: 8 });
  const holds = fc.property(
    titles,
    fc.integer({ min: 3, max: 100 }),
    fc.nat(),
    fc.boolean(),
    (parts, width, pick, tinted) => {
      const tabs = parts.map((title, index) => tab(title.join(''), { id: String(index) }));
      const frame = frameOf(row({ width, pane: pane(tabs, pick % tabs.length) }), tinted ? TINTED : PLAIN);
      const shown = frame.replace(/\x1b\[[\d;]*m/g, '').trimEnd();
      expect(frame).not.toContain('\x1b[31m');
      expect(shown).not.toMatch(/[\x00-\x1f\x9b\u202e]/);
      expect([stringWidth(shown), shown.at(-1)]).toEqual([width - 1, '×']);
    },
  );
  fc.assert(holds, { seed: 7, numRuns: 60 });
});
