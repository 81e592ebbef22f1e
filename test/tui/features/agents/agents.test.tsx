import stringWidth from 'string-width';
import { expect, test, vi } from 'vitest';
import { logoOf } from '../../../../src/tui/core/components/agent-look.ts';
import { statusTime } from '../../../../src/tui/core/components/row-status.ts';
import { tabSpans } from '../../../../src/tui/core/panes/tab-spans.ts';
import { Helpers } from '../../../../src/tui/features/agents/helpers-popover.tsx';
import { SidebarRow } from '../../../../src/tui/features/sidebar/row.tsx';
import { listedRows } from '../../../../src/tui/features/sidebar/tree.ts';
import { ASCII, linesOf, TINTED, tab, workspace } from '../../core/components/chrome-support.tsx';
import { show } from '../../core/components/support.tsx';

const agent = (state, more = {}) => ({
  provider: 'claude',
  state,
  since: 50,
  stale: false,
  message: null,
  progress: null,
  ...more,
});
const rowLines = (changes) =>
  linesOf(
    <SidebarRow
      workspace={workspace('api', changes)}
      density="full"
      nested={0}
      width={40}
      numberWidth={1}
      elapsed=""
    />,
  )
    .map((line) => line.trim())
    .filter(Boolean);

test.for([TINTED, ASCII])('six agents have six logos of one cell, in six colours', (theme) => {
  const logos = ['claude', 'codex', 'gemini', 'opencode', 'copilot', 'cursor'].map((provider) =>
    logoOf({ provider }, theme),
  );
  expect(new Set(logos.map(({ text }) => text)).size).toBe(6);
  expect(new Set(logos.map(({ color }) => color)).size).toBe(6);
  for (const { text } of logos) expect(stringWidth(text)).toBe(1);
  expect(logoOf({ provider: 'aider' }, theme)).toBeUndefined();
});

test('a tab of another pane keeps the colour of its logo, and marks its state', () => {
  const look = { selected: false, focused: false, alone: false, hovered: false, titleWidth: 10 };
  const { body } = tabSpans(tab('fix', { agent: agent('blocked') }), look, TINTED);
  expect(body[1]).toMatchObject(logoOf({ provider: 'claude' }, TINTED));
  expect(body.map(({ text }) => text).join('')).toMatch(/✻ fix +!/);
});

test('the status line is a busy agent, else a notification, else a resting agent, else the log', () => {
  const log = { message: 'built', level: 'info', source: null };
  const under = (changes) => rowLines({ log, ...changes }).slice(1);
  expect(under({ agent: agent('blocked', { message: 'Run it?' }), notification: 'hi' })).toEqual([
    '! Needs input  Run it?',
    'built',
  ]);
  expect(under({ agent: agent('working', { stale: true }), notification: 'hi' })).toEqual([
    '◐ Working (stale)',
    'built',
  ]);
  expect(under({ agent: agent('done'), notification: 'hi' })).toEqual(['hi', 'built']);
  expect(under({ agent: agent('done'), notification: 'hi', unseenFinish: true })).toEqual(['✓ Done hi', 'built']);
  expect(under({ agent: agent('error') })).toEqual(['✗ Error', 'built']);
  expect(under({ agent: agent(null) })).toEqual(['built']);
  expect(statusTime(workspace('api', { agent: agent('working'), statusChangedAt: 90 }))).toBe(50);
});

test('the helpers line follows the description, and counts the finished once none runs', () => {
  expect(rowLines({ description: 'why', helpers: { running: 2, finished: 1 } }).slice(1)).toEqual([
    'why',
    '↳ 2 helpers running',
  ]);
  expect(rowLines({ helpers: { running: 0, finished: 1 } })[1]).toBe('↳ 1 helper finished');
});

test('a fold does not hide that an agent needs input', () => {
  const rows = [workspace('a', { folded: true }), workspace('b', { depth: 1, parentId: 'a', agent: agent('blocked') })];
  expect(listedRows(rows, 'a').map((row) => row.workspace.agent.state)).toEqual(['blocked']);
});

test('the popover lists helpers, and acts only on a report that there is', () => {
  const helper = (id, more) => ({
    id,
    task: null,
    role: null,
    report: null,
    progress: null,
    startedAt: 0,
    endedAt: null,
    ...more,
  });
  const helpers = [
    helper('a', { state: 'working', task: 'Scan', role: 'Explore', progress: 0.5 }),
    helper('b', { state: 'cancelled', role: 'tester', endedAt: 8, progress: 0.2 }),
    helper('c', { state: 'completed', task: 'Plan', role: 'Plan', endedAt: 3700, report: 'All well' }),
  ];
  const [onCopy, onOpen, onClear] = [vi.fn(), vi.fn(), vi.fn()];
  const { press, text } = show(<Helpers {...{ helpers, onCopy, onOpen, onClear }} now={125} />);
  expect(text()).toMatch(
    /◐ Scan +Working +2m 05s.*\n.*━{6}─{6} 50% +Explore.*\n.*Finished.*Clear.*\n.*■ tester +Stopped +8s.*\n.*✓ Plan +Done +1h 01m.*\n.*Report/,
  );
  expect(text()).toContain('Still running');
  press('c', 'j', 'Enter');
  expect(text()).toContain('It finished without a report');
  press('j', 'c', 'Enter', 'C');
  expect(onCopy.mock.calls).toEqual([['All well']]);
  expect(onOpen.mock.calls).toEqual([[helpers[2]]]);
  expect(onClear).toHaveBeenCalledOnce();
});
