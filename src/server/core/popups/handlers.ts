import { messageOf, ProgramaError } from '../../../protocol/errors.ts';
import { findPerson, personFor } from '../clients/handlers.ts';
import type { Handlers } from '../socket/context.ts';
import { paneEnvironment } from '../terminals/environment.ts';
import { resolveProgram } from '../terminals/program.ts';
import { Popup } from './popup.ts';

/** A popup is not the terminal under it, so an agent that runs there must not report as that one. */
const SURFACE_VARIABLES = ['PROGRAMA_SURFACE_ID', 'PROGRAMA_STATUS_TOKEN', 'TMUX_PANE'];

export const popupHandlers = {
  'popup.open': async (context, params) => {
    const { core, find, signal } = context;
    const spot = find.surface(params);
    const client = personFor(context, spot.window);
    if (client.popup) throw new ProgramaError('invalid_state', 'a popup is already open');
    const program = resolveProgram(params, core.terminals.directoryOf(spot.surface), core.settings.values);
    const env = paneEnvironment(core, spot, program.directory, params.env);
    for (const name of SURFACE_VARIABLES) delete env[name];
    let popup: Popup;
    try {
      popup = new Popup(core, client, params, program, env, client.host ?? core.clients.host);
    } catch (error) {
      throw new ProgramaError('unavailable', `cannot open a terminal for ${program.file}: ${messageOf(error)}`);
    }
    client.popup = popup;
    client.sendState();
    signal.addEventListener('abort', () => popup.close());
    return { exit_code: await popup.closed };
  },

  'popup.close': (context, target) => {
    const popup = findPerson(context, context.find.window(target))?.popup;
    popup?.close();
    return { closed: popup !== undefined };
  },
} satisfies Handlers;
