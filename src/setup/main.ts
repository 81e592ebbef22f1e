// The commands that look at the whole install. Each part loads on its own.

import type { Report, SkillsAction } from '../cli/commands/setup.ts';
import type { SocketChoice } from '../protocol/paths.ts';
import type * as Integrations from './integrations/main.ts';

export async function doctor(socket: SocketChoice): Promise<Report> {
  return (await import('./doctor/doctor.ts')).runDoctor({ socket, env: process.env });
}

export async function importTmux(file: string | undefined, isDryRun: boolean, isAgreed: boolean): Promise<Report> {
  return (await import('./import-tmux/main.ts')).runImport(file, isDryRun, isAgreed);
}

export function integrations(): Promise<typeof Integrations> {
  return import('./integrations/main.ts');
}

export async function skills(action: SkillsAction, inProject: boolean): Promise<Report> {
  return (await import('./skills.ts')).runSkills(action, inProject);
}
