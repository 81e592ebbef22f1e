import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Entry, PROTOCOLS, type Reply } from './protocols.ts';

const MS_PER_WORD = 20;

/** `until` holds the reply back, as a model that is thinking does. */
export type Step = (Reply | { status: number; message: string }) & { until?: Promise<unknown> };

/** A request of an agent's turn. */
export interface Asked {
  /** The whole message in which the script's words were found. */
  prompt: string;
  /** Of the tools that have been called since. */
  results: string[];
  tools: string[];
  /** All that the user has said in this conversation. */
  history: string;
}

/** A mock model server. The last words in a conversation that have a script choose the replies, one for each request. */
export class Model {
  readonly asked: Asked[] = [];
  private readonly scripts = new Map<string, Step[]>();
  private readonly server = createServer((request, response) => void this.serve(request, response));
  private count = 0;

  async start(port = 0): Promise<this> {
    await once(this.server.listen(port, '127.0.0.1'), 'listening');
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Returns the words. After a tool's result comes the next step, and after the last a plain text. */
  script(words: string, ...steps: Step[]): string {
    this.scripts.set(words, steps);
    return words;
  }

  /** The requests whose prompt had these words. */
  heard(words: string): Asked[] {
    return this.asked.filter(({ prompt }) => prompt.includes(words));
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private stepFor(entries: Entry[], tools: string[]): Step {
    // Requests for titles and summaries offer no tools.
    if (tools.length === 0) return { text: 'A task' };
    const texts = entries.map((entry) => ('said' in entry ? entry.said : ''));
    const known = [...this.scripts.keys()];
    const at = texts.findLastIndex((text) => known.some((words) => text.includes(words)));
    const prompt = texts.at(at) ?? '';
    const [words] = known.sort((a, b) => prompt.lastIndexOf(b) - prompt.lastIndexOf(a));
    const results = entries.slice(at).flatMap((entry) => ('result' in entry ? [entry.result] : []));
    this.asked.push({ prompt, results, tools, history: texts.join('\n') });
    return (at >= 0 && this.scripts.get(words)[results.length]) || { text: 'That is done.' };
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = request.url.split('?');
    const protocol = PROTOCOLS.find((each) => each.path.test(path));
    const json = (status: number, value: object) =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    // An agent that is interrupted hangs up.
    const sent = await textOf(request).catch(() => '');
    if (!protocol || !sent) return json(404, { error: { message: `the mock has no ${path}` } });

    const body = JSON.parse(sent);
    const step = this.stepFor(protocol.entries(body), protocol.tools(body));
    const id = String(++this.count);
    await step.until;
    if ('status' in step) {
      const type = step.status < 500 ? 'invalid_request_error' : 'overloaded_error';
      return json(step.status, { type: 'error', error: { type, code: step.status, message: step.message } });
    }
    if (!body.stream && !path.includes(':stream')) return json(200, protocol.whole(step.text ?? '', id));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of protocol.events(step, id)) {
      const name = event.type ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
      if ('streams' in step) await sleep(MS_PER_WORD);
    }
    response.end();
  }
}

export function heldBack(): { until: Promise<void>; release(): void } {
  let release: () => void;
  const until = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { until, release };
}
