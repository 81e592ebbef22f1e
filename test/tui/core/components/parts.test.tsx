import { Text } from 'ink';
import { expect, test, vi } from 'vitest';
import { Confirm } from '../../../../src/tui/core/components/confirm.tsx';
import { editLine, lineOf, MAX_LINE_LENGTH } from '../../../../src/tui/core/components/line-edit.ts';
import { List } from '../../../../src/tui/core/components/list.tsx';
import { Menu } from '../../../../src/tui/core/components/menu.tsx';
import { Picker } from '../../../../src/tui/core/components/picker.tsx';
import { fuzzyMatches } from '../../../../src/tui/core/components/picker-source.ts';
import { Popover } from '../../../../src/tui/core/components/popover.tsx';
import { Prompt } from '../../../../src/tui/core/components/prompt.tsx';
import { show } from './support.tsx';

test('a popover has its title and keys in its border, and the way out is the last key to go', () => {
  const hints = [
    ['Enter', 'open'],
    ['Up Down', 'move'],
    ['Escape', 'close'],
  ];
  const popover = (
    <Popover title={'Ti\x1b\u202etle'} hints={hints}>
      <Text>body</Text>
    </Popover>
  );
  expect(show(popover, { width: 28, height: 24 }).text().split('\n')).toEqual([
    '╭─ Title ──────────────────╮',
    '│ body                     │',
    '╰── Enter open  Esc close ─╯',
  ]);
});

test.for([
  [['Enter'], 0],
  [['x'], 0],
  [['y'], 1],
  [['Right', 'Enter'], 1],
])('a question answered with %j acts %i times', ([keys, times]) => {
  const [onYes, close] = [vi.fn(), vi.fn()];
  show(<Confirm question="Sure?" onYes={onYes} close={close} />).press(...keys);
  expect([onYes.mock.calls.length, close.mock.calls.length]).toEqual([times, 1]);
});

test('a menu skips what cannot be chosen, goes round, and takes the key of an item', () => {
  const chosen = [];
  const items = [{ label: 'a' }, 'separator', { label: 'b', hint: 'b', disabled: true }, { label: 'c', hint: 'C-b x' }];
  const menu = show(<Menu items={items} choose={({ label }) => chosen.push(label)} />);
  menu.press('Down', 'Enter', 'Down', 'Enter', 'b', 'x');
  expect(chosen).toEqual(['c', 'a', 'c']);
});

test('a list draws only the rows in view', () => {
  const items = Array.from({ length: 10_000 }, (_, index) => index);
  const list = show(
    <List items={items} height={2}>
      {(item) => <Text>{item}</Text>}
    </List>,
  );
  list.press('Down');
  expect(list.text().match(/\d+/g)).toEqual(['1', '2']);
  list.press('End');
  expect(list.text().match(/\d+/g)).toEqual(['9998', '9999']);
});

test.for([
  ['one two/three', ['C-w'], 'one |'],
  ['one two/three', ['M-BSpace'], 'one two/|'],
  ['one two', ['M-b', 'C-k', 'C-a', 'C-y'], 'two|one '],
  ['one two', ['Home', 'M-f', 'M-d'], 'one|'],
  ['日本👨‍👩‍👧e\u0301', ['Left', 'BSpace'], '日本|e\u0301'],
  ['', ['BSpace', 'Left', 'DC', 'C-w'], '|'],
])('editing %j with %j', ([text, names, wanted]) => {
  const { before, after } = names.reduce((line, name) => editLine(line, { name }), lineOf(text));
  expect(`${before}|${after}`).toBe(wanted);
});

test('a paste becomes one line, without controls, up to the limit', () => {
  const paste = (text) => editLine(lineOf(''), { name: 'Paste', text }).before;
  expect(paste('a\r\nb\x1b\x07\n')).toBe('a b');
  expect(paste('x'.repeat(5_000_000))).toHaveLength(MAX_LINE_LENGTH);
});

test('a prompt keeps the end of a long line in view, and keeps the text when it is refused', async () => {
  const close = vi.fn();
  const options = { title: 'Name', initial: '日本語'.repeat(20), onSubmit: () => Promise.reject(new Error('Taken')) };
  const prompt = show(<Prompt options={options} close={close} />, { width: 30, height: 24 });
  prompt.press('!', 'Enter');
  await expect.poll(prompt.text).toContain('Taken');
  expect(prompt.text()).toContain('日本語!');
  expect(close).not.toHaveBeenCalled();
});

test('a picker narrows, previews the selected item, and runs it unless it is disabled', () => {
  const ran = [];
  const item = (label, more) => ({ label, run: () => ran.push(label), ...more });
  const items = [item('Detach', { keywords: 'quit' }), item('Split right'), item('Zoom', { disabled: 'One pane' })];
  const options = { title: 'T', items, preview: ({ label }) => <Text>about {label}</Text> };
  const picker = show(<Picker options={options} close={() => {}} />, { width: 90, height: 24 });
  picker.press(...'splr');
  expect(picker.text()).toContain('about Split right');
  expect(picker.text()).not.toContain('Detach');
  picker.press('Enter', 'C-u', ...'quit', 'Enter', 'C-u', ...'zoom', 'Enter');
  expect(picker.text()).toContain('One pane');
  picker.press(...'xx', 'Enter');
  expect(picker.text()).toContain('No matches');
  expect(ran).toEqual(['Split right', 'Detach']);
});

test('a picker shows that it is loading, drops an answer that came too late, and shows a failure', async () => {
  const asked = new Map();
  const search = (query, signal) => new Promise((resolve, reject) => asked.set(query, { resolve, reject, signal }));
  const picker = show(<Picker options={{ title: 'T', search }} close={() => {}} />);
  expect(picker.text()).toContain('Loading');
  await expect.poll(() => asked.has('')).toBe(true);
  picker.press('a');
  await expect.poll(() => asked.has('a')).toBe(true);
  expect(asked.get('').signal.aborted).toBe(true);
  asked.get('a').reject(new Error('Bad pattern'));
  asked.get('').resolve([{ label: 'stale' }]);
  await expect.poll(picker.text).toContain('Bad pattern');
});

test('one letter puts actions before places, and more letters go by the match', () => {
  const items = [
    { label: 'sh', secondary: true, run() {} },
    { label: 'Show the sidebar', run() {} },
  ];
  const labels = (query: string) => fuzzyMatches(items, query).map(({ label }) => label);
  expect(labels('s')).toEqual(['Show the sidebar', 'sh']);
  expect(labels('sh')).toEqual(['sh', 'Show the sidebar']);
});
