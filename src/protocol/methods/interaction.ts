import * as z from 'zod';
import { type Binding, type TmuxBinding, tmuxBindingRow } from '../settings.ts';
import { defineMethod } from './define.ts';
import { onSurface } from './params.ts';
import { text } from './shapes.ts';

const answer = () => ({ text: text.optional() });

/** How tmux commands reach the person at a client, and how that person's keys run tmux commands. */
export const interactionMethods = [
  defineMethod({
    name: 'client.answer',
    description: "Answer a request's event.",
    effect: 'write',
    params: () => ({ id: text, text: text.optional(), error: text.optional() }),
    oneWay: true,
  }),
  defineMethod({
    name: 'client.copy_mode',
    description: "Run one of tmux's copy mode commands on a terminal, or `enter` that mode.",
    effect: 'write',
    params: () => ({ ...onSurface, command: text, argument: text.optional(), count: z.int().min(1).default(1) }),
    result: answer,
  }),
  defineMethod({
    name: 'client.bind_keys',
    description: 'Bind keys to tmux commands, over what the settings say. Gives all that is bound afterwards.',
    effect: 'write',
    params: () => ({ bindings: z.record(text, tmuxBindingRow) }),
    result: () => ({
      prefix: text,
      actionKeys: z.custom<Record<string, Binding>>(),
      bindings: z.custom<Record<string, TmuxBinding>>(),
    }),
  }),
] as const;
