import { constants } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { decodeFile } from '../../../base/files/text-file.ts';
import { errnoOf, messageOf, ProgramaError } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { watchFile } from '../../host/watch-file.ts';
import { allSpots, type MarkdownSurface } from '../../model/state.ts';

/** A client styles all of a new text at once, and takes no keys meanwhile. */
const MAX_BYTES = 1024 * 1024;
const MAX_LINES = 20_000;

async function readBytes(path: string): Promise<Buffer> {
  // Merely opening a pipe or a device has effects. Should one take the file's place meanwhile, it cannot block us.
  if (!(await stat(path)).isFile()) throw new ProgramaError('invalid_params', `not a regular file: ${path}`);
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const bytes = Buffer.concat(await file.createReadStream({ end: MAX_BYTES }).toArray());
  if (bytes.length > MAX_BYTES) throw new ProgramaError('invalid_params', `the file is over 1 MiB: ${path}`);
  return bytes;
}

function textOf(bytes: Buffer, path: string): string {
  try {
    return decodeFile(bytes).text;
  } catch (error) {
    throw new ProgramaError('invalid_params', `not a text file: ${path}: ${messageOf(error)}`);
  }
}

function explained(error: unknown, path: string): ProgramaError {
  if (error instanceof ProgramaError) return error;
  const errno = errnoOf(error);
  if (errno === 'ENOENT' || errno === 'ENOTDIR')
    return new ProgramaError('not_found', `no such file: ${path}`, { path });
  if (errno === 'EACCES' || errno === 'EPERM') {
    return new ProgramaError('permission_denied', `no permission to read ${path}`, { path });
  }
  return new ProgramaError('unavailable', `cannot read ${path}: ${messageOf(error)}`, { path });
}

/** The text of a file, however an editor saved it. */
export async function readDocument(path: string): Promise<string> {
  const text = await readBytes(path)
    .then((bytes) => textOf(bytes, path))
    .catch((error: unknown) => Promise.reject(explained(error, path)));
  if (text.includes('\0')) throw new ProgramaError('invalid_params', `not a text file: ${path}`);
  const unified = text.replace(/\r\n?/g, '\n');
  if (unified.slice(0, -1).split('\n', MAX_LINES + 1).length > MAX_LINES)
    throw new ProgramaError('invalid_params', `the file is over 20,000 lines: ${path}`);
  return unified;
}

const PREVIEW_LENGTH = 4000;

/** What a markdown pane shows. A file that can no longer be read keeps its last text. */
class Document {
  problem: string | null = null;
  revision = 1;
  readonly stop: () => void = () => {};

  private reads = 0;

  constructor(
    private readonly core: Core,
    { source }: MarkdownSurface,
    public text = 'text' in source ? source.text : '',
  ) {
    if (!('path' in source)) return;
    const refresh = (): void => void this.refresh(source.path);
    const warn = (error: unknown): void => core.log.info('markdown', `cannot follow a file: ${messageOf(error)}`);
    this.stop = watchFile(source.path, refresh, warn);
    // It may have changed before the watch began.
    refresh();
  }

  private async refresh(path: string): Promise<void> {
    const turn = ++this.reads;
    const found = await readDocument(path).then(
      (text) => ({ text, problem: null }),
      (error: unknown) => ({ text: this.text, problem: messageOf(error).replace(`: ${path}`, '') }),
    );
    if (turn !== this.reads || (found.text === this.text && found.problem === this.problem)) return;
    Object.assign(this, found);
    this.revision++;
    this.core.publish();
  }
}

/** The live document of each markdown surface in the model. */
export class Documents {
  private readonly byId = new Map<string, Document>();

  constructor(private readonly core: Core) {
    core.hooks.on('settled', () => this.reconcile());
    core.fields.tab.add((tab) => tab.type === 'markdown' && { revision: this.of(tab).revision });
    core.fields.preview.add(
      (tab) => tab.type === 'markdown' && { markdown: this.of(tab).text.slice(0, PREVIEW_LENGTH) },
    );
  }

  /** Begins to follow it, if that has not begun. `text` is what its file was just seen to hold. */
  of(surface: MarkdownSurface, text?: string): Document {
    const document = this.byId.get(surface.id) ?? new Document(this.core, surface, text);
    this.byId.set(surface.id, document);
    return document;
  }

  /** Stops following the files whose surface has gone. */
  private reconcile(): void {
    if (this.byId.size === 0) return;
    const open = new Set(allSpots(this.core.state).map(({ surface }) => surface.id));
    for (const [id, document] of this.byId) {
      if (open.has(id)) continue;
      document.stop();
      this.byId.delete(id);
    }
  }
}
