import { agentOf } from '../../../agents/index.ts';
import type { AgentState, AgentView, HelperState } from '../../../protocol/agents.ts';
import type { InkColor, Theme } from '../theme.ts';
import { gap, type Span } from './spans.ts';

/* How agents and their states look, wherever they appear. Each state has its own mark, so colour only helps. */

/** Undefined for an agent that has none. */
export function logoOf(agent: Pick<AgentView, 'provider'> | null | undefined, theme: Theme): Span | undefined {
  const logo = agentOf(agent?.provider)?.logo;
  if (!logo) return undefined;
  return { text: logo.glyphs[theme.ascii ? 1 : 0], color: logo.colors[theme.blends ? Number(theme.isLight) : 2] };
}

export interface StateLook {
  mark: string;
  label: string;
  color: InkColor;
}

export function stateLook(state: AgentState | HelperState, theme: Theme): StateLook {
  const { glyphs } = theme;
  const done = { mark: glyphs.passed, label: 'Done', color: theme.success };
  const error = { mark: glyphs.failed, label: 'Error', color: theme.danger };
  return {
    blocked: { mark: '!', label: 'Needs input', color: theme.warning },
    working: { mark: glyphs.busy, label: 'Working', color: theme.accent },
    idle: { mark: glyphs.ring, label: 'Idle', color: theme.muted },
    cancelled: { mark: glyphs.stopped, label: 'Stopped', color: theme.muted },
    failed: { ...error, label: 'Failed' },
    completed: done,
    done,
    error,
  }[state];
}

type Stated = Pick<AgentView, 'state' | 'stale'> | null | undefined;

export const needsInput = (agent: Stated): boolean => agent?.state === 'blocked';

/** Dark on amber. Nothing else in the interface is filled like this. */
export function alarm(text: string, theme: Theme): Span {
  const colors = theme.blends
    ? { color: '#1a1400', background: theme.isLight ? '#ffc53d' : '#f2b84b' }
    : { color: 'black', background: 'yellowBright' };
  return { text: ` ${text} `, bold: true, ...colors };
}

/** A state in words, on the background of its row. */
export function statePill(state: AgentState, stale: boolean, theme: Theme, background: InkColor, name?: string): Span {
  const { mark, label, color } = stateLook(state, theme);
  const text = `${mark} ${name ?? label}${stale ? ' (stale)' : ''}`;
  if (state === 'blocked' && !stale) return alarm(text, theme);
  const shade = stale && state !== 'blocked' ? theme.muted : color;
  if (!theme.blends) return { text, color: stale ? theme.muted : shade };
  return { text: ` ${text} `, color: shade, background: theme.fade(shade, stale ? 0.92 : 0.85, background) };
}

/** A state in a cell or three, to follow a title. An idle agent has only its logo. */
export function stateMark(agent: Stated, theme: Theme): Span[] {
  if (!agent?.state || agent.state === 'idle') return [];
  const { mark, color } = stateLook(agent.state, theme);
  if (needsInput(agent) && !agent.stale) return [gap(), alarm(mark, theme)];
  return [{ text: ` ${mark}`, color: agent.stale ? theme.muted : color }];
}
