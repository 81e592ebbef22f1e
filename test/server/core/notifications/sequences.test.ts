import { expect, test } from 'vitest';
import { Osc99Parser, parseOsc9, parseOsc777 } from '../../../../src/server/core/notifications/sequences.ts';

const notice = (title, body) => ({ kind: 'notify', title, body });

test("OSC 9 is a notification, unless it is one of ConEmu's commands", () => {
  expect(parseOsc9('4 tests failed; see log', null)).toEqual(notice('', '4 tests failed; see log'));
  for (const data of ['9;/home', '12', '4;7;1', '4;x', '']) expect(parseOsc9(data, null), data).toBeUndefined();
});

test('OSC 9;4 is progress, and an error or a pause keeps the value', () => {
  const before = { value: 0.3, label: null, state: 'normal' };
  const progress = (data) => parseOsc9(data, before).progress;
  expect(['4;0', '4;0;50', '4'].map(progress)).toEqual([null, null, null]);
  expect(['4;1;50', '4;1;900', '4;2', '4;3;10', '4;4;'].map(progress)).toMatchObject([
    { value: 0.5, state: 'normal' },
    { value: 1, state: 'normal' },
    { value: 0.3, state: 'error' },
    { value: null, state: 'normal' },
    { value: 0.3, state: 'paused' },
  ]);
});

test('OSC 777 keeps semicolons in the body, and is cut', () => {
  expect(parseOsc777('notify;Build;a;b')).toEqual(notice('Build', 'a;b'));
  expect(parseOsc777('precmd')).toBeUndefined();
  expect(parseOsc777(`notify;;x${'🙂'.repeat(1e5)}`).body).toBe(`x${'🙂'.repeat(2047)}`);
});

test('OSC 99 joins chunks by id, even within a character', () => {
  const parser = new Osc99Parser();
  const bytes = Buffer.from('né');
  const chunks = [
    'i=1:d=0;Ti',
    'i=2:d=0;Other',
    'i=1:d=0:p=title;tle',
    `i=1:d=0:p=body:e=1;${bytes.subarray(0, 2).toString('base64')}`,
    'i=1:d=0:p=icon;ignored',
    'i=1:p=close;',
  ];
  for (const chunk of chunks) expect(parser.parse(chunk)).toBeUndefined();
  expect(parser.parse(`i=1:p=body:e=1;${bytes.subarray(2).toString('base64')}`)).toEqual(notice('Title', 'né'));
  expect(parser.parse(';Hello; world')).toEqual(notice('Hello; world', ''));
});

test('OSC 99 holds only a few unfinished notifications, of a bounded size', () => {
  const parser = new Osc99Parser();
  for (let id = 0; id < 100; id++) parser.parse(`i=${id}:d=0;start`);
  expect(parser.parse('i=0;')).toBeUndefined();
  for (let chunk = 0; chunk < 100; chunk++) parser.parse(`i=99:d=0;${'x'.repeat(1000)}`);
  expect(parser.parse('i=99;').title).toHaveLength(4096);
});

test('the reply to a query repeats nothing but a plain id', () => {
  expect(new Osc99Parser().parse('i=a $(b)\r:p=?;').data).toBe('\x1b]99;i=ab:p=?;p=title,body,?:o=always\x1b\\');
});
