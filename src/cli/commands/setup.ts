import { readFileSync } from 'node:fs';
import { packagePath } from '../../base/paths.ts';
import { loadBundle } from '../../base/runtime/bundles.ts';
import type { SocketChoice } from '../../protocol/paths.ts';
import { type Command, defineCommand, type Family } from '../command.ts';
import type { Context } from '../context.ts';
import { choice, operand, path, required, toggle } from '../params.ts';
import { print } from '../stdio.ts';

export type SkillsAction = 'install' | 'list' | 'uninstall';

/** What a command prints, with `--json` and without. */
export interface Report {
  result: object;
  text: string;
  failed: boolean;
}

interface SetupBundle {
  doctor(socket: SocketChoice): Promise<Report>;
  importTmux(file: string | undefined, isDryRun: boolean, isAgreed: boolean): Promise<Report>;
  skills(action: SkillsAction, inProject: boolean): Promise<Report>;
}

async function report(context: Context, make: (bundle: SetupBundle) => Promise<Report>): Promise<void> {
  const { result, text, failed } = await make(await loadBundle('setup'));
  context.out.result(result, text);
  context.exitCode = Number(failed);
}

function skillsCommand(action: SkillsAction, summary: string): Command {
  return defineCommand({
    name: `skills ${action}`,
    summary,
    example: `skills ${action} --project`,
    params: { project: toggle('In this directory, not in your home') },
    run: ({ project = false }, context) => report(context, ({ skills }) => skills(action, project)),
  });
}

export const setup: Family = {
  title: 'Set-up',
  commands: [
    defineCommand({
      name: 'doctor',
      summary: 'Check the install, the server, the settings, your terminal and your agents',
      details: 'It changes nothing, and exits 1 if it finds an error.',
      run: (_, context) => report(context, ({ doctor }) => doctor(context.socket)),
    }),
    defineCommand({
      name: 'completion',
      summary: "Print a shell's completion script",
      details: 'Its first lines say how to load it.',
      example: 'completion zsh',
      params: { shell: required(operand(choice(['bash', 'zsh', 'fish'], 'bash, zsh or fish'))) },
      run: async ({ shell }) => print(readFileSync(packagePath('shell', 'completion', `programa.${shell}`), 'utf8')),
    }),
    defineCommand({
      name: 'import-tmux',
      summary: 'Take over the keys, options, hooks and plugins of a .tmux.conf, and list what is left out',
      details:
        'It runs nothing itself, asks before it saves commands for the server to run, and keeps the comments in your settings.',
      example: 'import-tmux --dry-run',
      params: {
        file: operand(path('file', 'Default: ~/.tmux.conf and ~/.config/tmux/tmux.conf')),
        'dry-run': toggle('Only say what would change'),
        yes: toggle('Take over the commands without asking'),
      },
      run: (args, context) =>
        report(context, ({ importTmux }) => importTmux(args.file, args['dry-run'] ?? false, args.yes ?? false)),
    }),
    skillsCommand('install', 'Install the skills that teach coding agents to use programa'),
    skillsCommand('list', 'List those skills, and whether they are installed'),
    skillsCommand('uninstall', 'Remove those skills, except any that you have changed'),
  ],
};
