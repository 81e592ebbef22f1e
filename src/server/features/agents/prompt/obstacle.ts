import { type ErrorCode, ProgramaError } from '../../../../protocol/errors.ts';
import { isInteractiveShell } from '../../../core/shell/shell-process.ts';
import type { Terminal } from '../../../core/terminals/terminal.ts';
import { processes } from '../../../host/processes.ts';
import { hookClaim, isActive, nowInSeconds } from '../claims.ts';
import type { InputBox } from '../detection/input-box.ts';
import { trackerOf } from '../tracker.ts';
import { awaitsApproval } from './guard.ts';

/** A program that was just started, or a menu that was just closed, may not have been drawn yet. */
const MOMENT_MS = 2000;
const START_SECONDS = 60;

const OBSTACLES = {
  ended: ['invalid_state', 0, 'its program has ended'],
  shell: [
    'invalid_state',
    MOMENT_MS,
    'a shell is in front, and would run it as commands. Start an agent, or pass force',
  ],
  no_agent: ['invalid_state', MOMENT_MS, 'no agent is recognised there. To type it anyway, pass force'],
  approval: ['agent_awaiting_approval', 0, 'the agent is waiting for approval'],
  question: ['invalid_state', 0, 'the agent is asking a question, and shows no input box'],
  no_input_box: ['invalid_state', MOMENT_MS, 'the agent shows a menu or another view in place of its input box'],
  no_prompt: [
    'invalid_state',
    MOMENT_MS,
    'no prompt is seen at its cursor. Describe its input box in a manifest, or pass force',
  ],
  starting: ['timeout', Infinity, 'the agent is still starting, and has not shown its input box'],
  working: ['timeout', Infinity, 'the agent is still at work on an earlier turn'],
  draft: ['input_busy', Infinity, 'its input box holds text that has not been sent'],
  typing: ['input_busy', Infinity, 'other input is being typed there'],
  unread: ['invalid_state', 0, 'the agent did not take the text into its input box'],
} satisfies Record<string, [code: ErrorCode, patienceMs: number, why: string]>;

/** Why a prompt cannot be typed. */
export type Obstacle = keyof typeof OBSTACLES;

/** How long it is worth waiting for it to pass. */
export const patienceWith = (obstacle: Obstacle): number => OBSTACLES[obstacle][1];

export function refusal({ surface }: Terminal, reason: Obstacle, outcome = 'Nothing was typed'): ProgramaError {
  const [code, , why] = OBSTACLES[reason];
  const data = { surface_id: surface.id, reason, kind: surface.agent.status?.kind ?? null, sent: false };
  return new ProgramaError(code, `cannot send a prompt to ${surface.ref}: ${why}. ${outcome}`, data);
}

/** Prose must not run as commands. */
async function missingAgent(terminal: Terminal, force: boolean): Promise<Obstacle | undefined> {
  const { pty } = terminal;
  const agent = trackerOf(terminal);
  const leader = pty && (await processes.foregroundOf(pty.pid));
  if (leader) await agent.screen.noteForeground(leader);
  if (!terminal.pty) return 'ended';
  agent.checkLife();
  const { hooks, screen, session, status, detected } = agent.data;
  // A state that is tied to a process is not that shell's, and one from OSC 7501 outlives its program.
  const isVouchedFor = (hooks ?? screen) && !session?.pid;
  if (force || isVouchedFor || (leader && session?.pid === leader.pid)) return undefined;
  if (leader && isInteractiveShell(leader)) return 'shell';
  return status || detected ? undefined : 'no_agent';
}

export interface Scene {
  /** Whatever keeps text from reaching the input box, even an empty one. */
  obstacle?: Obstacle;
  box?: InputBox;
  /** A manifest says how the box looks. */
  knowsBox?: boolean;
  isWorking?: boolean;
}

/** Looks at what would get the keys. `pasted` is our own text, which may quote a dialog. */
export async function lookAt(terminal: Terminal, force: boolean, pasted?: string): Promise<Scene> {
  const missing = await missingAgent(terminal, force);
  if (missing) return { obstacle: missing };
  const { data, screen, input } = trackerOf(terminal);
  terminal.pty?.poll();
  const { verdict, box, knowsBox } = await screen.look(pasted);
  const { bucket, kind } = verdict?.state ?? {};
  // The screen may be ahead of the state. Without a box to go by, hooks that say that the agent rests know better.
  const hooks = hookClaim(data);
  const showsDialog = bucket === 'blocked' && (knowsBox || !hooks || isActive(hooks));
  const asks = data.status?.state === 'blocked' ? data.status.kind === 'question' : showsDialog && kind === 'question';
  const scene = { box, knowsBox, isWorking: data.status?.state === 'working' };
  if (awaitsApproval(terminal) || (showsDialog && !asks)) return { ...scene, obstacle: 'approval' };
  if (box || (force && !knowsBox)) return scene;
  if (asks) return { ...scene, obstacle: 'question' };
  // Without a key or a turn, no menu can have been opened, however long the start takes.
  const since = data.detected?.since ?? 0;
  const isUntouched = since > input.answeredAt && !data.session?.hasTurn;
  const isStarting = !screen.hasShownBox && (isUntouched || nowInSeconds() - since < START_SECONDS);
  return { ...scene, obstacle: isStarting ? 'starting' : knowsBox ? 'no_input_box' : 'no_prompt' };
}
