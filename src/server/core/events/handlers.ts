import { ProgramaError } from '../../../protocol/errors.ts';
import { findTerminal, type Handlers } from '../socket/context.ts';
import { MAX_QUEUED_EVENTS } from './subscription.ts';

export const eventHandlers = {
  subscribe: (context, params) => {
    const { core, find, connection } = context;
    const classes = [...new Set(params.classes)];
    if (classes.includes('output') && params.surface_ids.length === 0) {
      throw new ProgramaError('invalid_params', 'the class output needs surface_ids');
    }
    const named = params.surface_ids.map((surface_id) => findTerminal(context, { surface_id }).ids.surface_id);
    const surface_ids = [...new Set(named)];
    const spots = surface_ids.map((surface_id) => find.surface({ surface_id }));
    const { id } = core.events.subscribe(connection, classes, spots);
    return { subscription_id: id, classes, surface_ids, max_queued_events: MAX_QUEUED_EVENTS };
  },

  unsubscribe: ({ core, connection }) => {
    core.events.unsubscribe(connection);
    return { unsubscribed: true };
  },
} satisfies Handlers;
