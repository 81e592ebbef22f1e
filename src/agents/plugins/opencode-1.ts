// The plugin for OpenCode 1. It calls every export, so there is only one.
import { type EventData, Reporter, sessionOf } from './opencode-reporter.ts';

interface Hooks {
  event(input: { event: { type: string; properties?: EventData } }): Promise<void>;
  'chat.message'(input: EventData, output?: { parts?: { text?: string }[] }): Promise<void>;
}

const REPORTED = /^(session\.(created|status|idle|error)|(permission|question)\.(asked|replied|rejected))$/;

export async function ProgramaPlugin(context?: { directory?: string }): Promise<Hooks> {
  const reporter = new Reporter(context?.directory ?? process.cwd());
  const phases = new Map<string, 'busy' | 'failed'>();
  /** Sessions whose last step was refused, or is to be tried again. If one rests now, its turn was cut short. */
  const stalled = new Set<string>();
  const replies = new Map<string | undefined, string | undefined>();

  /** A status comes with every step, and `session.idle` follows an error too, where it does not mean success. */
  function isNews(type: string, data: EventData): boolean {
    const session = sessionOf(data);
    const before = phases.get(session);
    if (type === 'session.status') {
      if (data.status?.type === 'idle') return false;
      phases.set(session, 'busy');
      return before !== 'busy';
    }
    if (type === 'session.error') phases.set(session, 'failed');
    if (type !== 'session.idle') return true;
    if (before === 'busy') phases.delete(session);
    return before !== 'failed';
  }

  return {
    async event({ event: { type, properties = {} } }) {
      if (type.startsWith('session.')) reporter.learnParent(properties);
      const session = sessionOf(properties);
      const isRefusal = type === 'question.rejected' || properties.reply === 'reject';
      if (isRefusal || properties.status?.type === 'retry') stalled.add(session);
      else if (type === 'message.part.delta') stalled.delete(session);
      const stopped = type === 'session.idle' ? stalled.delete(session) : undefined;
      const { part } = properties;
      if (part?.type === 'text' && part.time?.end) replies.set(part.sessionID, part.text);
      const text = type === 'session.idle' ? replies.get(session) : undefined;
      if (text) replies.delete(session);
      const data = { ...properties, stopped, text };
      if (REPORTED.test(type) && isNews(type, properties)) await reporter.report(type, data);
    },
    // OpenCode waits for this one, so the turn's start is recorded before its first edit.
    async 'chat.message'({ sessionID }, output) {
      const data = { sessionID, prompt: output?.parts?.find((part) => part.text)?.text };
      phases.set(sessionOf(data), 'busy');
      await reporter.report('chat.message', data);
    },
  };
}
