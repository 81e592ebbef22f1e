import * as z from 'zod';

/** What a command can ask of an attached client. The answer may carry a text. */
export const clientRequest = () =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('message'), text: z.string(), durationMs: z.int().min(1).optional() }),
    z.object({ kind: z.literal('action'), id: z.string() }),
    /** Answered with what was typed, or with no text if it was cancelled. */
    z.object({ kind: z.literal('prompt'), title: z.string(), initial: z.string() }),
    /** Answered with a text only for yes. */
    z.object({ kind: z.literal('confirm'), question: z.string() }),
  ]);

/** One of tmux's `send-keys -X` commands, or `enter`. Answered with a text, which is empty, only if it filled a buffer. */
export interface CopyRequest {
  kind: 'copy';
  surfaceId: string;
  /** Of the terminal, for a pane that the client does not show. */
  width: number;
  height: number;
  command: string;
  argument?: string;
  count: number;
}

export type ClientRequest = z.output<ReturnType<typeof clientRequest>> | CopyRequest;

export interface ClientAnswer {
  text?: string;
  error?: string;
}
