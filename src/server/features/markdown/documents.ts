import { messageOf } from '../../../protocol/errors.ts';
import type { Core } from '../../core/core.ts';
import { watchFile } from '../../host/watch-file.ts';
import { allSpots, type MarkdownSurface } from '../../model/state.ts';
import { readDocument } from './read.ts';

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
