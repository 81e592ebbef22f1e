import { type DiffHunk, newLineNumbers } from '../../../protocol/review.ts';
import { editorOf } from '../../core/actions/general.ts';
import type { App } from '../../core/app.ts';
import type { File } from './items.ts';
import type { Scroller } from './scroller.ts';

/** What a person does to the file under the cursor. */
export class FileActions {
  /** Those made here that have not been undone. */
  discardCount = 0;

  constructor(
    private readonly app: App,
    private readonly surface_id: string,
    private readonly scroller: Scroller,
  ) {}

  /** The cursor goes on to the next file that has not been viewed. */
  toggleViewed(): unknown {
    const { scroller } = this;
    const { outline, item, cursor } = scroller;
    if (!item.file) return undefined;
    const viewed = !outline.isViewed(item.file);
    const here = outline.fileIndexAt(cursor);
    if (here < 0) scroller.moveTo(scroller.next(1, ({ kind }) => kind === 'entry' || kind === 'link'));
    else if (viewed) {
      const next = outline.files.findIndex((file, index) => index > here && !outline.isViewed(file));
      scroller.moveTo(outline.headOf(next < 0 ? here : next), true);
    }
    return this.app.call('review.file.mark', { ...this.naming(item.file), viewed });
  }

  /** From a file's name, at its first change. */
  edit(): unknown {
    const { app, surface_id, scroller } = this;
    const { item } = scroller;
    if (!item.file) return undefined;
    let line = item.kind === 'comment' ? item.comment.start_line : firstChangeOf(item.file);
    if (item.kind === 'line') line = item.line.newNumber;
    return app.call('review.file.edit', { surface_id, file_path: item.file.path, line, env: editorOf(app) });
  }

  async discard(): Promise<void> {
    const { app } = this;
    const { item } = this.scroller;
    if (item.kind !== 'line') return app.notices.show('Go to a line of the hunk to discard');
    await app.call('review.discard', { ...this.naming(item.file), line: item.line.newNumber });
    this.discardCount++;
    app.notices.show(`Discarded a hunk of ${item.file.path}. U puts it back`);
  }

  async undo(): Promise<void> {
    const { app, surface_id } = this;
    const { file_path } = await app.call('review.undo_discard', { surface_id });
    this.discardCount = Math.max(0, this.discardCount - 1);
    app.notices.show(`Put the hunk back in ${file_path}`);
  }

  private naming({ path, id }: File): { surface_id: string; file_path: string; file_id: string } {
    return { surface_id: this.surface_id, file_path: path, file_id: id };
  }
}

/** In a file with conflicts, the first of those. */
function firstChangeOf({ hunks, status }: File): number {
  const start = status === 'conflicted' ? /^\+<{7}/ : /^[+-]/;
  for (const hunk of JSON.parse(hunks) as DiffHunk[]) {
    const number = newLineNumbers(hunk)[hunk.lines.findIndex((line) => start.test(line))];
    if (number) return number;
  }
  return 1;
}
