import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ClientRequestSchema,
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { isJsonObject } from '../base/files/json-value.ts';
import { isProgramaError } from '../protocol/errors.ts';
import { LineSplitter, MAX_REQUEST_BYTES } from '../protocol/frames.ts';
import { checkRequestLimits, tooLongError } from '../protocol/request-limits.ts';
import { plainWords } from '../protocol/wording/plain-words.ts';
import { describeIssues } from './tools/schemas.ts';

/** One line of input: a message, or a batch of them, whose replies go out together. */
interface Exchange {
  isBatch: boolean;
  replies: object[];
  unanswered: Set<unknown>;
}

const refusal = (code: ErrorCode, message: string, id: unknown = null): object => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
});

/** The SDK would report bad params as an internal error. */
function faultInParams(request: { method: string }): string | undefined {
  const schema = ClientRequestSchema.options.find(({ shape }) => shape.method.value === request.method);
  const issues = schema?.safeParse(request, { error: plainWords }).error?.issues;
  return issues && describeIssues(issues.slice(0, 5));
}

/** Returns a sound message, and notes whether it needs an answer. Any other gets its refusal. */
function admit(json: unknown, { replies, unanswered }: Exchange): JSONRPCMessage | undefined {
  const { data: message } = JSONRPCMessageSchema.safeParse(json);
  if (!message) {
    replies.push(refusal(ErrorCode.InvalidRequest, 'Not a JSON-RPC 2.0 message', isJsonObject(json) ? json.id : null));
    return undefined;
  }
  if (!('method' in message && 'id' in message)) return message;
  const fault = faultInParams(message);
  if (fault) replies.push(refusal(ErrorCode.InvalidParams, fault, message.id));
  else unanswered.add(message.id);
  return fault ? undefined : message;
}

/**
 * MCP on stdin and stdout. Unlike the SDK's transport, it answers a malformed line, takes the batches of revision
 * 2025-03-26, reads a last line that has no newline, and closes at the end of input, but only once every request has its answer.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  private readonly open = new Set<Exchange>();
  private unflushedWrites = 0;
  private inputEnded = false;
  private closed = false;

  async start(): Promise<void> {
    const lines = new LineSplitter((line) => this.receive(line), {
      bytes: MAX_REQUEST_BYTES,
      onExceeded: () => void this.write(refusal(ErrorCode.InvalidRequest, tooLongError().message)),
    });
    const endInput = (): void => {
      lines.end();
      this.inputEnded = true;
      this.closeIfDone();
    };
    process.stdin.on('data', (chunk: Buffer) => lines.push(chunk));
    process.stdin.on('end', endInput).on('error', endInput);
    // The client has gone, so nothing more can be answered.
    process.stdout.on('error', () => this.close());
  }

  send(message: JSONRPCMessage): Promise<void> {
    return 'method' in message ? this.write(message) : this.settle(message.id, message);
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    process.stdin.destroy();
    this.onclose?.();
  }

  private receive(line: Buffer): void {
    const text = line.toString().trim();
    if (!text) return;
    let json: unknown;
    try {
      checkRequestLimits(line);
      json = JSON.parse(text);
    } catch (error) {
      void this.write(
        isProgramaError(error)
          ? refusal(ErrorCode.InvalidRequest, error.message)
          : refusal(ErrorCode.ParseError, 'The line is not JSON'),
      );
      return;
    }
    const batch = Array.isArray(json) && json.length > 0 ? json : undefined;
    const exchange: Exchange = { isBatch: !!batch, replies: [], unanswered: new Set() };
    const messages = (batch ?? [json]).flatMap((item) => admit(item, exchange) ?? []);
    this.open.add(exchange);
    void this.replyIfDone(exchange);
    for (const message of messages) {
      // A cancelled request gets no answer.
      if ('method' in message && message.method === 'notifications/cancelled')
        void this.settle(message.params?.requestId);
      this.onmessage?.(message);
    }
  }

  private async settle(id: unknown, reply?: object): Promise<void> {
    const exchange = [...this.open].find(({ unanswered }) => unanswered.has(id));
    if (!exchange) return reply && this.write(reply);
    exchange.unanswered.delete(id);
    if (reply) exchange.replies.push(reply);
    await this.replyIfDone(exchange);
  }

  private async replyIfDone(exchange: Exchange): Promise<void> {
    const { isBatch, replies, unanswered } = exchange;
    if (unanswered.size > 0) return;
    this.open.delete(exchange);
    if (replies[0]) await this.write(isBatch ? replies : replies[0]);
  }

  private async write(message: object): Promise<void> {
    this.unflushedWrites++;
    await new Promise((resolve) => process.stdout.write(`${JSON.stringify(message)}\n`, resolve));
    this.unflushedWrites--;
    this.closeIfDone();
  }

  private closeIfDone(): void {
    if (this.inputEnded && this.open.size === 0 && this.unflushedWrites === 0) void this.close();
  }
}
