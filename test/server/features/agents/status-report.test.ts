import { expect, test } from 'vitest';
import { parseStatusReport } from '../../../../src/server/features/agents/status-report.ts';
import { base64 } from '../../../support/stand-in.ts';

test.for([
  ['state=blocked:kind=permission:app=deploy:msg=T0s/', { kind: 'permission', app: 'deploy', message: 'OK?' }],
  [' state = idle : nonsense : Bad=1 : new=1 : app=a b', { state: 'idle', app: null, id: '' }],
  ['state=idle:state=working:progress=100', { state: 'working', progress: 100 }],
  ['state=done:kind=auth:progress=5', { kind: null, progress: null }],
  ['state=blocked:kind=other:progress=101', { kind: null, progress: null }],
  ['state=working:progress=1.5', { progress: null }],
  ['state=idle:title=YQ:msg=YWI=', { title: 'a', message: 'ab' }],
  [`state=idle:title=${base64('é'.repeat(96))}:msg=${base64('m'.repeat(2048))}`, { title: 'é'.repeat(96) }],
  ['state=clear:id=a/b/c/d/e/f/g/h', { id: 'a/b/c/d/e/f/g/h' }],
  [`state=idle:${'k'.repeat(16)}=1:programa_token=ab`, { token: 'ab' }],
  [`state=idle:x=${'v'.repeat(4074)}`, { state: 'idle' }],
])('reads %.60s', ([body, fields]) => {
  expect(parseStatusReport(body)).toMatchObject(fields);
});

test.for([
  ...['', 'app=x', 'state=asleep'],
  ...['', '/a', 'a//b', 'a b', 'a,b', 'a/b/c/d/e/f/g/h/i', 'a'.repeat(33), Array(4).fill('a'.repeat(32)).join('/')].map(
    (id) => `state=idle:id=${id}`,
  ),
  ...['Y', 'YQ=Y', 'YW_j', '/w==', ...['\n', '\x7f', '\x9b', 'm'.repeat(2049)].map(base64)].map(
    (text) => `state=idle:msg=${text}`,
  ),
  `state=idle:title=${base64('t'.repeat(193))}`,
  `state=idle:app=${'a'.repeat(33)}`,
  `state=idle:${'k'.repeat(17)}=1`,
  `state=idle:x=${'v'.repeat(4075)}`,
])('drops %.60s', (body) => {
  expect(parseStatusReport(body)).toBeUndefined();
});
