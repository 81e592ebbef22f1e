import type * as z from 'zod';
import { agentMethods } from './agent.ts';
import { agentTaskMethods } from './agent-task.ts';
import { agentViewMethods } from './agent-views.ts';
import { arrangeMethods } from './arrange.ts';
import { bufferMethods } from './buffer.ts';
import { checkpointMethods } from './checkpoint.ts';
import { clientMethods } from './client.ts';
import { commandMethods } from './commands.ts';
import type { Method } from './define.ts';
import { historyMethods } from './history.ts';
import { hookMethods } from './hook.ts';
import { imageMethods } from './image.ts';
import { interactionMethods } from './interaction.ts';
import { landingMethods } from './landing.ts';
import { layoutMethods } from './layout.ts';
import { markdownMethods } from './markdown.ts';
import { notificationMethods } from './notification.ts';
import { paneMethods } from './pane.ts';
import type { routing } from './params.ts';
import { popupMethods } from './popup.ts';
import { portMethods } from './ports.ts';
import { reportMethods } from './report.ts';
import { resumeMethods } from './resume.ts';
import { reviewMethods } from './review.ts';
import { sidebarMethods } from './sidebar.ts';
import { snapshotMethods } from './snapshot.ts';
import { storageMethods } from './storage.ts';
import { surfaceMethods } from './surface.ts';
import { systemMethods } from './system.ts';
import { taskMethods } from './task.ts';
import { terminalMethods } from './terminal.ts';
import { tmuxMethods } from './tmux.ts';
import { usageMethods } from './usage.ts';
import { watchingMethods } from './watching.ts';
import { windowMethods } from './window.ts';
import { workspaceMethods } from './workspace.ts';
import { worktreeMethods } from './worktree.ts';

const declarations = [
  ...systemMethods,
  ...windowMethods,
  ...workspaceMethods,
  ...surfaceMethods,
  ...terminalMethods,
  ...commandMethods,
  ...watchingMethods,
  ...paneMethods,
  ...sidebarMethods,
  ...reportMethods,
  ...portMethods,
  ...arrangeMethods,
  ...popupMethods,
  ...notificationMethods,
  ...bufferMethods,
  ...usageMethods,
  ...resumeMethods,
  ...layoutMethods,
  ...snapshotMethods,
  ...worktreeMethods,
  ...taskMethods,
  ...landingMethods,
  ...storageMethods,
  ...checkpointMethods,
  ...reviewMethods,
  ...markdownMethods,
  ...imageMethods,
  ...agentViewMethods,
  ...historyMethods,
  ...agentMethods,
  ...agentTaskMethods,
  ...hookMethods,
  ...tmuxMethods,
  ...clientMethods,
  ...interactionMethods,
] as const;

export const methods: readonly Method[] = declarations;

/** All but `client.*`, `hook.*` and `tmux.*`, which are internal. */
export const publicMethods: readonly Method[] = methods.filter(({ name }) => !/^(client|hook|tmux)\./.test(name));

type Declared = { [M in (typeof declarations)[number] as M['name']]: M };
type Routing = z.input<z.ZodObject<typeof routing>>;

/** zod types an empty object as having no keys at all, which would forbid the routing params. */
type Fields<Shape> = string extends keyof Shape ? unknown : Shape;

export type MethodName = keyof Declared;
export type EffectOf<Name extends MethodName> = Declared[Name]['effect'];

/** What a caller sends. */
export type ParamsOf<Name extends MethodName> = Fields<z.input<Declared[Name]['params']>> & Routing;

/** What a handler gets: validated, with defaults filled in. */
export type ParsedParamsOf<Name extends MethodName> = Fields<z.output<Declared[Name]['params']>> & Routing;

export type ResultOf<Name extends MethodName> = z.output<Declared[Name]['result']>;
