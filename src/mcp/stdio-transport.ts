import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { isJsonObject } from '../protocol/files/json-value.ts';
import { LineSplitter, MAX_REQUEST_BYTES } from '../protocol/frames.ts';

/**
 * MCP on stdin and stdout. Unlike the SDK's transport, it answers a malformed line, reads a last line that has no
 * newline, and closes at the end of input, but only once every request has its answer.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  private readonly unanswered = new Set<unknown>();
  private unflushedWrites = 0;
  private inputEnded = false;
  private closed = false;

  async start(): Promise<void> {
    const lines = new LineSplitter((line) => this.receive(line.toString().trim()), {
      bytes: MAX_REQUEST_BYTES,
      onExceeded: () => this.refuse(ErrorCode.InvalidRequest, 'A request is at most 8 MiB'),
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
    if (!('method' in message)) this.unanswered.delete(message.id);
    return this.write(message);
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    process.stdin.destroy();
    this.onclose?.();
  }

  private receive(line: string): void {
    if (!line) return;
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      this.refuse(ErrorCode.ParseError, 'The line is not JSON');
      return;
    }
    const { data: message } = JSONRPCMessageSchema.safeParse(json);
    if (!message) {
      this.refuse(ErrorCode.InvalidRequest, 'Not a JSON-RPC 2.0 message', isJsonObject(json) ? json.id : null);
      return;
    }
    if ('method' in message) {
      if ('id' in message) this.unanswered.add(message.id);
      // A cancelled request gets no answer.
      else if (message.method === 'notifications/cancelled') this.unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  private refuse(code: ErrorCode, message: string, id: unknown = null): void {
    void this.write({ jsonrpc: '2.0', id, error: { code, message } });
  }

  private async write(message: object): Promise<void> {
    this.unflushedWrites++;
    await new Promise((resolve) => process.stdout.write(`${JSON.stringify(message)}\n`, resolve));
    this.unflushedWrites--;
    this.closeIfDone();
  }

  private closeIfDone(): void {
    if (this.inputEnded && this.unanswered.size === 0 && this.unflushedWrites === 0) void this.close();
  }
}
