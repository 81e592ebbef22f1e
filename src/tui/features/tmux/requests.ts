import type { ClientAnswer, ClientRequest, CopyRequest } from '../../../protocol/client-requests.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { type App, runActionById } from '../../core/app.ts';
import { confirm } from '../../core/components/confirm.tsx';
import { type MenuEntry, openMenu } from '../../core/components/menu.tsx';
import { prompt } from '../../core/components/prompt.tsx';
import type { Popup } from '../../core/popups/popups.ts';
import type { HistoryViews } from '../copy/history-views.ts';
import { copyCommand } from './copy-commands.ts';

/** Gives what the popup was answered, or undefined if it was closed without an answer. */
function answerOf(open: (answer: (text: string) => void) => Popup): Promise<string | undefined> {
  return new Promise((resolve) => {
    // A question closes first, and answers in the same turn.
    open(resolve).onClose = () => setImmediate(() => resolve(undefined));
  });
}

function showMenu(
  app: App,
  { title, lines, at }: ClientRequest & { kind: 'menu' },
  answer: (text: string) => void,
): Popup {
  const { x, y } = app.session.areas.panes;
  const items = lines.map(
    (line, index): MenuEntry =>
      line
        ? { label: line.label, hint: line.key, disabled: line.disabled, run: () => answer(String(index)) }
        : 'separator',
  );
  return openMenu(app, { title: title || undefined, items, at: at && { x: x + at.x, y: y + at.y } });
}

async function runInCopyMode(history: HistoryViews, request: CopyRequest): Promise<string | undefined> {
  const { session } = history.app;
  const { surfaceId, width, height, command, argument, count } = request;
  const shown = session.visiblePanes.find(({ selectedTabId }) => selectedTabId === surfaceId);
  const place = shown ?? { selectedTabId: surfaceId, content: { x: 0, y: 0, width, height } };
  const run = copyCommand(command, argument, count);
  if (!run && command !== 'enter') throw new Error(`unsupported copy mode command: ${command}`);
  await history.enterCopyMode(undefined, place);
  const view = history.of(place);
  const text = view && (await run?.(view));
  session.invalidate();
  return text;
}

async function serve(history: HistoryViews, request: ClientRequest): Promise<string | undefined> {
  const { app } = history;
  switch (request.kind) {
    case 'message':
      app.notices.show(request.text, request.isError ? 'error' : 'info', request.durationMs);
      return undefined;
    case 'action':
      app.attempt(() => runActionById(app, request.id));
      return undefined;
    case 'table':
      app.keyboard.enterTable(request.name);
      return undefined;
    case 'menu':
      return answerOf((answer) => showMenu(app, request, answer));
    case 'prompt':
      return answerOf((onSubmit) => prompt(app, { ...request, verb: 'run', onSubmit }));
    case 'confirm':
      return answerOf((answer) => confirm(app, request.question, () => answer('y')));
    case 'copy':
      return app.holdInput(() => runInCopyMode(history, request));
  }
}

export async function answerRequest(history: HistoryViews, id: string, request: ClientRequest): Promise<void> {
  const answer: ClientAnswer = await serve(history, request).then(
    // A copy can be larger than a request may be. Whoever wants it reads the newest buffer.
    (text) => ({ text: request.kind === 'copy' && text ? '' : text }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  history.app.session.server.tell('client.answer', { id, ...answer });
}
