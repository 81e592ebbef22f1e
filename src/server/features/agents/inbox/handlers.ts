import { clientOf, writingClientOf } from '../../../core/clients/handlers.ts';
import { findTerminal, type Handlers } from '../../../core/socket/context.ts';
import { Submission } from '../prompt/submit.ts';
import { trackerOf } from '../tracker.ts';
import { Answer } from './answer.ts';
import { describeInbox, inboxEntries } from './entries.ts';

export const inboxHandlers = {
  'agent.list': async ({ core, state }) => {
    await Promise.all([...core.terminals.all()].map((terminal) => trackerOf(terminal).questions.look()));
    return { agents: describeInbox(state) };
  },

  'agent.answer': async (context, params) => {
    const { terminal, ids } = findTerminal(context, params);
    return { ...ids, choice: await new Answer(terminal, params).send(context.signal) };
  },

  'client.inbox': (context, { open, preview_id }) => {
    const { core } = context;
    const cover = { previewId: preview_id, state: () => ({ inbox: inboxEntries(core) }) };
    const client = clientOf(context);
    const wasOpen = !!client.cover;
    client.cover = open ? cover : undefined;
    client.isInboxOnly &&= open;
    if (!open) core.clients.activate(client);
    // The focused program is told that it has lost or got back the person's attention.
    if (open !== wasOpen) core.settle();
    return {};
  },

  'client.mark_seen': (context, target) => {
    if (!clientOf(context).onlyWatches) context.core.notifier.seen(context.find.surface(target).surface);
    return {};
  },

  'client.reply': async (context, { surface_id, text }) => {
    writingClientOf(context);
    const { terminal } = findTerminal(context, { surface_id });
    await new Submission(terminal, text, { force: false }).sendSoon(context.signal);
    context.core.notifier.seen(terminal.surface);
    return {};
  },
} satisfies Handlers;
