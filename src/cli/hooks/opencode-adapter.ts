// The payload is OpenCode's own event, of either version. Our plugins add `parentID`, `directory` and `pid` beside it.
import { numberAt, valueAt } from '../../protocol/files/json-value.ts';
import { type Adapter, firstText, means, type Report } from './report.ts';

const dataOf = (payload: unknown): unknown => valueAt(payload, 'properties') ?? valueAt(payload, 'data') ?? payload;

const parentOf = (payload: unknown): string | undefined =>
  firstText(payload, 'parentID') ?? firstText(dataOf(payload), 'parentID', 'info.parentID');

const working = means('working');

function blocked(kind: Report['kind'], ...textPaths: string[]): (data: unknown) => Report {
  return (data) => ({ ...means('blocked', ...textPaths)(data), kind });
}

function permission(data: unknown): Report {
  const parts = [firstText(data, 'permission', 'action'), firstText(data, 'patterns.0', 'resources.0')];
  return { event: 'blocked', kind: 'permission', text: parts.filter(Boolean).join(': ') };
}

const failure = means('error', 'error.data.message', 'error.message', 'error.name');

const byData: Adapter['events'] = {
  'permission.asked': permission,
  'permission.replied': working,
  // Version 1.
  'chat.message': means('turn_start', 'prompt'),
  'session.status': (data) => (['busy', 'retry'].includes(firstText(data, 'status.type') ?? '') ? working(data) : []),
  'permission.rejected': working,
  'question.asked': blocked('question', 'questions.0.question'),
  'question.replied': working,
  'question.rejected': working,
  'session.idle': means('done'),
  'session.error': (data) =>
    firstText(data, 'error.name') === 'MessageAbortedError' ? { event: 'interrupt' } : failure(data),
  // Version 2.
  'session.execution.started': means('turn_start'),
  'permission.cancelled': working,
  'form.created': blocked('question', 'title', 'form.title'),
  'form.replied': working,
  'form.cancelled': working,
  'session.execution.succeeded': means('done'),
  'session.execution.interrupted': means('interrupt'),
  'session.execution.failed': failure,
};

export const opencode: Adapter = {
  context(payload) {
    const own = firstText(dataOf(payload), 'sessionID', 'info.id');
    const parent = parentOf(payload);
    return {
      session_id: parent ?? own,
      helper_id: parent && own,
      cwd: firstText(payload, 'directory'),
      pid: numberAt(payload, 'pid'),
    };
  },
  events: {
    ...Object.fromEntries(Object.entries(byData).map(([name, read]) => [name, (payload) => read(dataOf(payload))])),
    'session.created': (payload) =>
      parentOf(payload)
        ? { event: 'helper_start', helper_task: firstText(dataOf(payload), 'title', 'info.title') }
        : { event: 'start', source: 'startup' },
  },
};
