import { expect, test } from 'vitest';
import type { WorkspaceView } from '../../../../src/protocol/client-events.ts';
import { elapsedSince } from '../../../../src/tui/core/components/elapsed.ts';
import { fitted, legible, legibleSpan } from '../../../../src/tui/core/components/spans.ts';
import { contrast } from '../../../../src/tui/core/theme.ts';
import { SidebarRow, type SidebarRowProps } from '../../../../src/tui/features/sidebar/row.tsx';
import { listedRows } from '../../../../src/tui/features/sidebar/tree.ts';
import { WorkspaceBar } from '../../../../src/tui/features/sidebar/workspace-bar.tsx';
import { ASCII, linesOf, PLAIN, TINTED, workspace } from '../../core/components/chrome-support.tsx';

function lines(row: WorkspaceView, props: Partial<SidebarRowProps> = {}, theme = PLAIN) {
  const look = { width: 30, density: 'full', numberWidth: 1, nested: 0, elapsed: '', hasCursor: false, lit: false };
  return linesOf(<SidebarRow workspace={row} {...look} {...props} />, theme).filter(Boolean);
}

const busy = workspace('api', {
  pinned: true,
  unread: true,
  unreadCount: 2,
  notification: 'Needs you',
  description: 'The login fix',
  statuses: [{ key: 'build', value: 'green', icon: null, color: null, url: null, format: 'plain' }],
  blocks: [{ key: 'plan', lines: ['## Plan', '- tag **2.4** [now](https://example.com)'] }],
  moreEntries: 3,
  log: { message: 'tests pass', level: 'success', source: null },
  progress: { value: 0.5, label: null, state: 'normal' },
  locations: [{ directory: '~/src/api', branch: 'fix/login', dirty: true }],
  pullRequests: [{ number: 412, label: 'PR', url: 'https://example.com/412', state: 'open', checks: 'fail' }],
  ports: [3000],
});

test('a row has all its parts, in order', () => {
  expect(lines(busy, { elapsed: '3m', selection: 'active' })).toEqual([
    '▌0 ❯ api             ▪ ●2  3m',
    '▌  Needs you',
    '▌  The login fix',
    '▌  build green',
    '▌  Plan',
    '▌  • tag 2.4 now',
    '▌  +3 more',
    '▌  ✓ tests pass',
    '▌  ━━━━━━━━━━━────────── 50%',
    '▌  fix/login* ~/src/api',
    '▌  PR #412 open ✗',
    '▌  :3000',
  ]);
  expect(lines(busy, { width: 18, nested: 1 }, ASCII).join('')).toMatch(/^[ -~…]+$/);
});

test('the log is the status line when there is no notification, and is not repeated', () => {
  const log = { message: 'compiling', level: 'info', source: 'make' } as const;
  expect(lines(workspace('api', { log, description: 'about' })).slice(1)).toEqual(['   make: compiling', '   about']);
});

test('a directory is left out if it is home or the title, and keeps its end if it is long', () => {
  const shown = (directory: string) =>
    lines(workspace('~/api', { locations: [{ directory, branch: null, dirty: false }] })).slice(1);
  expect([shown('~'), shown('~/api')]).toEqual([[], []]);
  expect(shown('~/a/long/way/down/to/the/production')).toEqual(['   …/down/to/the/production']);
});

test('a long title fades, or has an ellipsis where colours are few', () => {
  const long = workspace('abcdefghijklmnopqrstuvwxyz', { unread: true });
  expect(lines(long, {}, TINTED)).toEqual([' 0 ❯ abcdefghijklmnopqrstuv ●']);
  expect(lines(long)).toEqual([' 0 ❯ abcdefghijklmnopqrstu… ●']);
});

const agent = (state, more = {}) => ({
  provider: 'claude',
  state,
  stale: false,
  message: null,
  progress: null,
  ...more,
});
const task = (facts = {}, more = {}) =>
  workspace('fix-login', {
    worktreePath: '/w/api/fix-login',
    locations: [{ directory: '/w/api/fix-login', branch: 'fix-login', dirty: true, surfaceId: 's' }],
    task: { branch: 'fix-login', base: 'main', additions: 14, deletions: 12, ahead: 2, conflictsWith: [], ...facts },
    ...more,
  });
const asking = { agent: agent('blocked', { question: 'Bash: npm test' }), notification: 'npm test', unread: true };
const trouble = { check: 'failed', conflictsWith: ['main', 'add-oauth'] };

test("a task's row says each thing once", () => {
  expect(lines(task(trouble, asking))).toEqual([
    ' 0 ✻ fix-login',
    '    ! Needs input',
    '   Bash: npm test',
    '   +14 −12 ↑2          Review',
    '   ✗ check failed',
    '   ≠ conflicts with',
    '     main, add-oauth',
  ]);
  expect(lines(task({ check: 'passed' })).slice(1)).toEqual(['   +14 −12 ↑2 ✓ check  Review']);
  expect(lines(task({ merged: true, ...trouble })).slice(1)).toEqual(['   merged']);
  const fresh = { additions: 0, deletions: 0, ahead: 0 };
  expect(lines(task({ ...fresh, step: 'Setting up' })).slice(1)).toEqual(['   ◐ Setting up']);
  expect(lines(task({ ...fresh, problem: 'Set-up failed' })).slice(1)).toEqual(['   ✗ Set-up failed']);
  expect(lines(task(fresh, { title: 'Login' }))).toEqual([' 0 ❯ Login', '   fix-login']);
  for (const density of ['full', 'short', 'line'] as const)
    expect(lines(task(trouble, asking), { density }, ASCII).join('')).toMatch(/^[ -~]+$/);
});

test('a compact row keeps the question and the trouble for as long as it can', () => {
  const shown = (row, density, width) => lines(row, { density, width }).map((line) => line.replace(/ +/g, ' '));
  const done = { agent: agent('done'), unseenFinish: true, notification: 'Finished' };
  expect(shown(task({}, asking), 'line', 79)).toEqual([' 0 ✻ fix-login ! Bash: npm test ↑2 +14 −12']);
  expect(shown(task({ conflictsWith: ['main'] }, done), 'line', 79)).toEqual([
    ' 0 ✻ fix-login ✓ Done ≠ conflicts with main ↑2 +14 −12',
  ]);
  expect(shown(task(trouble, asking), 'line', 27)).toEqual([' 0 ✻ fix-login ✗ ≠ !']);
  expect(shown(task({}, done), 'short', 27)).toEqual([' 0 ✻ fix-login', ' ✓ Done ↑2 +14 −12']);
});

test('a fold counts for what it hides, and never hides the selected row', () => {
  const rows = [
    workspace('top', { folded: true }),
    workspace('child', { parentId: 'top', depth: 1, unread: true, unreadCount: 2 }),
    workspace('grandchild', { parentId: 'child', depth: 2, unread: true, unreadCount: 1 }),
    workspace('next'),
  ];
  const listed = (selected: string) =>
    listedRows(rows, selected).map((row) => [row.workspace.id, row.nested, row.workspace.unreadCount]);
  expect(listed('next')).toEqual([
    ['top', 2, 3],
    ['next', 0, 0],
  ]);
  expect(listed('grandchild')).toEqual([
    ['top', 2, 2],
    ['grandchild', 0, 1],
    ['next', 0, 0],
  ]);
});

test.each([
  [-5, 'now'],
  [59, 'now'],
  [180, '3m'],
  [7300, '2h'],
  [4 * 86_400, '4d'],
  [140 * 86_400, '20w'],
  [800 * 86_400, '2y'],
])('%d seconds ago is %s', (seconds, text) => expect(elapsedSince(1e9 - seconds, 1e9)).toBe(text));

test.each([
  ['#000000', '#16181d'],
  [undefined, '#ffffff'],
  ['#7aa2f7', '#7aa2f7'],
])('%s is made to show on %s', (color, background) => {
  const rgb = (hex = '') => Number.parseInt(hex.slice(1), 16);
  expect(contrast(rgb(legible(color, background, TINTED)), rgb(background))).toBeGreaterThan(3);
});

test('text that fades out is not made to show again', () => {
  const spans = fitted([{ text: 'fix/login-redirect', color: TINTED.muted }], 12, TINTED, TINTED.panel);
  const colors = (line) => line.map(({ color }) => color);
  expect(colors(spans).at(-1)).not.toBe(legible(colors(spans).at(-1), TINTED.panel, TINTED));
  expect(colors(spans.map((span) => legibleSpan(span, TINTED.panel, TINTED)))).toEqual(colors(spans));
});

test('a crowded bar keeps the selected and the unread workspaces, and the key hint', () => {
  const entries = Array.from({ length: 30 }, (_, number) =>
    workspace(`project-${number}`, { number, unread: number % 9 === 2 }),
  );
  const bar = (width: number, some = entries) =>
    linesOf(
      <WorkspaceBar
        {...{ width, entries: some }}
        windowName="work"
        selectedId="project-1"
        hostFocused
        buttons={[]}
        helpKeys="C-a ?"
      />,
    )[0];
  expect(bar(80)).toMatch(/^ ≡ work .*▌1 project-1 .* 2 ● .*11 ● .*20 ● .*29 ● .*\+2\d +C-a \?$/);
  expect(bar(80, entries.slice(0, 2))).toMatch(/^ ≡ work {2}0 project-0 ▌1 project-1 {2}\+ +C-a \?$/);
  expect(bar(20)).toMatch(/^▌1.* C-a \?$/);
});
