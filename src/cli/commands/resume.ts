import { PROVIDERS } from '../../agents/index.ts';
import { defineCommand, type Family } from '../command.ts';
import { text, toggle } from '../params.ts';
import { onSurface } from './flags.ts';

export const resume: Family = {
  title: 'Resuming agents',
  commands: [
    defineCommand({
      name: 'resume',
      summary: 'Resume the agent session that ended last in a terminal, or else in its directory',
      details: "It types the agent's own command into the shell, and presses Enter.",
      example: 'resume --surface surface:3',
      params: {
        ...onSurface,
        session: text('id', 'This session, and not the newest'),
        provider: text('agent', PROVIDERS.join(', ')),
        print: toggle('Print the command, and type nothing'),
        force: toggle('Type even if the terminal is not at a prompt'),
      },
      async run(args, context) {
        const { session: session_id, provider, print, force } = args;
        const params = { ...context.target(args), session_id, provider, print, force, caller_pid: process.pid };
        const result = await context.call('agent.resume', params);
        const { out } = context;
        const plain = print ? result.command : `OK ${out.handle(result, 'surface')}: ${result.command}`;
        out.result(result, plain, out.chosenFormat ?? 'both');
      },
    }),
  ],
};
