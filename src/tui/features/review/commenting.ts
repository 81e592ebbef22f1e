import { counted } from '../../../base/wording/counted.ts';
import { type CommentView, linesLabel } from '../../../protocol/review.ts';
import type { App } from '../../core/app.ts';
import { confirm } from '../../core/components/confirm.tsx';
import { prompt } from '../../core/components/prompt.tsx';
import type { PopupOptions } from '../../core/popups/popups.ts';
import type { Item } from './items.ts';

type At = PopupOptions['at'];
type Place = Pick<CommentView, 'file_path' | 'start_line' | 'end_line'>;

/** Both are of one file. A file without lines takes comments on line 1. */
export function placeOf(first: Item, last: Item): Place | undefined {
  const [start_line = 1, end_line = start_line] = [first, last].flatMap((item) =>
    item.kind === 'line' ? item.line.newNumber : [],
  );
  return first.file && { file_path: first.file.path, start_line, end_line };
}

const titleOf = (place: Place | undefined): string =>
  place?.file_path ? `${place.file_path.split('/').at(-1)}:${linesLabel(place)}` : 'the whole';

/** Writing, changing and sending the comments of one pane. */
export class Commenting {
  /** What was typed into a prompt that then closed, by its place. A stray click must not cost a paragraph. */
  private readonly drafts = new Map<string, string>();

  constructor(
    private readonly app: App,
    private readonly surface_id: string,
  ) {}

  /** Without a place, it is on the whole. */
  add(place: Place | undefined, at: At, onAdded: () => void): void {
    const { app, surface_id } = this;
    this.ask(JSON.stringify({ place }), `Comment on ${titleOf(place)}`, '', at, async (text) => {
      await app.call('review.comment.add', { surface_id, ...place, text });
      onAdded();
    });
  }

  edit(comment: CommentView, at: At): void {
    const { app, surface_id } = this;
    this.ask(comment.id, `Comment on ${titleOf(comment)}`, comment.text, at, (text) =>
      app.call('review.comment.edit', { surface_id, comment_id: comment.id, text }),
    );
  }

  remove(comment: CommentView): void {
    const { app, surface_id } = this;
    const remove = (): unknown => app.call('review.comment.remove', { surface_id, comment_id: comment.id });
    confirm(app, `Delete the comment on ${titleOf(comment)}?`, remove, {
      verb: 'Delete',
      detail: comment.text.slice(0, 200),
    });
  }

  async send(): Promise<void> {
    const { app, surface_id } = this;
    const { sent_count } = await app.session.server.call('review.send_comments', { surface_id });
    app.notices.show(sent_count > 0 ? `Sent ${counted(sent_count, 'comment')}` : 'There are no comments to send');
  }

  private ask(key: string, title: string, text: string, at: At, save: (text: string) => Promise<unknown>): void {
    const { app, drafts } = this;
    prompt(app, {
      title,
      at,
      initial: drafts.get(key) ?? text,
      placeholder: 'What should change?',
      onChange: (typed) => drafts.set(key, typed),
      onSubmit: async (typed) => {
        if (typed.trim()) await save(typed);
        drafts.delete(key);
      },
    });
  }
}
