import { clamp } from '../../../base/geometry.ts';
import type { ProgressView } from '../../../protocol/client-events.ts';
import { cut, keep } from '../results/one-line.ts';

/* The OSC sequences with which programs ask for attention. */

export type Request =
  | { kind: 'notify'; title: string; body: string }
  | { kind: 'progress'; progress: ProgressView | null }
  | { kind: 'reply'; data: string };

const MAX_TEXT_LENGTH = 4096;
const MAX_UNFINISHED = 8;

function notify(title: string, body: string): Request | undefined {
  return title || body
    ? { kind: 'notify', title: keep(title, MAX_TEXT_LENGTH), body: keep(body, MAX_TEXT_LENGTH) }
    : undefined;
}

function progressOf(data: string, before: ProgressView | null): Request | undefined {
  const [, state, percent = ''] = data.split(';', 3);
  const given = /^\d+(\.\d+)?$/.test(percent) ? clamp(Number(percent) / 100, 0, 1) : undefined;
  const held = given ?? before?.value ?? null;
  const states: (Omit<ProgressView, 'label'> | null)[] = [
    null,
    { value: given ?? 0, state: 'normal' },
    { value: held, state: 'error' },
    { value: null, state: 'normal' },
    { value: held, state: 'paused' },
  ];
  const progress = states[Number(state ?? 0)];
  return progress === undefined ? undefined : { kind: 'progress', progress: progress && { ...progress, label: null } };
}

/** iTerm2's notification, unless it starts with the number of one of ConEmu's commands, of which 4 is progress. */
export function parseOsc9(data: string, progress: ProgressView | null): Request | undefined {
  const command = /^([1-9]|1[0-2])(?:;|$)/.exec(data)?.[1];
  if (command === undefined) return notify('', data);
  return command === '4' ? progressOf(data, progress) : undefined;
}

export function parseOsc777(data: string): Request | undefined {
  const [, title, body = ''] = /^notify;([^;]*)(?:;(.*))?$/s.exec(data) ?? [];
  return title === undefined ? undefined : notify(title, body);
}

/** kitty's notifications, which may come in chunks. */
export class Osc99Parser {
  /** As bytes, since a base64 chunk may end within a character. */
  private readonly unfinished = new Map<string, { title: Buffer; body: Buffer }>();

  parse(data: string): Request | undefined {
    const [, metadata, payload = ''] = /^([^;]{0,1024})(?:;(.*))?$/s.exec(cut(data, 2 * MAX_TEXT_LENGTH)) ?? [];
    if (metadata === undefined) return undefined;
    const fields = new Map(metadata.split(':').map((field) => [field.slice(0, 2), field.slice(2)]));
    // The id is sent back in a reply, where anything else could be read as typing.
    const id = (fields.get('i=') ?? '').replace(/[^\w+.-]/g, '');
    const part = fields.get('p=') ?? 'title';
    if (part === '?') return { kind: 'reply', data: `\x1b]99;i=${id || 0}:p=?;p=title,body,?:o=always\x1b\\` };
    if (part === 'close' || part === 'alive') return undefined;

    const parts = this.unfinished.get(id) ?? { title: Buffer.alloc(0), body: Buffer.alloc(0) };
    if ((part === 'title' || part === 'body') && parts[part].length < MAX_TEXT_LENGTH) {
      parts[part] = Buffer.concat([parts[part], Buffer.from(payload, fields.get('e=') === '1' ? 'base64' : 'utf8')]);
    }
    this.unfinished.delete(id);
    if (fields.get('d=') !== '0') return notify(parts.title.toString(), parts.body.toString());
    const [oldest = ''] = this.unfinished.keys();
    if (this.unfinished.size === MAX_UNFINISHED) this.unfinished.delete(oldest);
    this.unfinished.set(id, parts);
    return undefined;
  }
}
