import type { ClientAnswer, ClientRequest, CopyRequest } from '../../protocol/client-requests.ts';
import { messageOf } from '../../protocol/errors.ts';
import { runActionById } from '../actions/action.ts';
import { confirm } from '../components/confirm.tsx';
import { prompt } from '../components/prompt.tsx';
import type { App } from '../ui/app.ts';
import type { Popup } from '../ui/popups.ts';
import { copyCommand } from './copy-commands.ts';

/** Gives what the popup was answered, or undefined if it was closed without an answer. */
function answerOf(open: (answer: (text: string) => void) => Popup): Promise<string | undefined> {
  return new Promise((resolve) => {
    // A question closes first, and answers in the same turn.
    open(resolve).onClose = () => setImmediate(() => resolve(undefined));
  });
}

async function runInCopyMode(app: App, request: CopyRequest): Promise<string | undefined> {
  const { surfaceId, width, height, command, argument, count } = request;
  const shown = app.session.visiblePanes.find(({ selectedTabId }) => selectedTabId === surfaceId);
  const place = shown ?? { selectedTabId: surfaceId, content: { x: 0, y: 0, width, height } };
  const run = copyCommand(command, argument, count);
  if (!run && command !== 'enter') throw new Error(`unsupported copy mode command: ${command}`);
  await app.history.enterCopyMode(undefined, place);
  const view = app.history.of(place);
  const text = view && (await run?.(view));
  app.session.invalidate();
  return text;
}

async function serve(app: App, request: ClientRequest): Promise<string | undefined> {
  switch (request.kind) {
    case 'message':
      app.notices.show(request.text, 'info', request.durationMs);
      return undefined;
    case 'action':
      app.attempt(() => runActionById(app, request.id));
      return undefined;
    case 'prompt':
      return answerOf((onSubmit) => prompt(app, { ...request, verb: 'run', onSubmit }));
    case 'confirm':
      return answerOf((answer) => confirm(app, request.question, () => answer('y')));
    case 'copy':
      return app.holdInput(() => runInCopyMode(app, request));
  }
}

export async function answerRequest(app: App, id: string, request: ClientRequest): Promise<void> {
  const answer: ClientAnswer = await serve(app, request).then(
    // A copy can be larger than a request may be. Whoever wants it reads the newest buffer.
    (text) => ({ text: request.kind === 'copy' && text ? '' : text }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  app.session.server.tell('client.answer', { id, ...answer });
}
