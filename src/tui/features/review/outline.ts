import type { CommentView, ReviewView } from '../../../protocol/review.ts';
import { type File, fileItems, type Item, indexOfSame, summaryItems } from './items.ts';

/** More than a section can have. */
const STRIDE = 2 ** 20;
const KEPT_SECTIONS = 100;

/** An item's section and its index there, as one number. Later items have higher ones. */
export type Position = number;

const sectionOf = (position: Position): number => Math.floor(position / STRIDE);

/** A review as one long list: the summary, and then a section for each file, which is made only when it is reached. */
export class Outline {
  private readonly viewed: Set<string>;
  private readonly comments = new Map<number, CommentView[]>();
  private readonly sections = new Map<number, Item[]>();

  constructor(
    readonly files: File[],
    readonly view: Pick<ReviewView, 'mode' | 'viewed' | 'comments'>,
    readonly isWide: boolean,
  ) {
    this.viewed = new Set(view.viewed);
    const sections = new Map(view.comments.length > 0 ? files.map(({ path }, index) => [path, index + 1]) : []);
    for (const comment of view.comments) {
      const section = sections.get(comment.file_path) ?? 0;
      this.comments.set(section, [...(this.comments.get(section) ?? []), comment]);
    }
  }

  get last(): Position {
    return this.endOf(this.files.length);
  }

  at(position: Position): Item {
    return this.itemsOf(sectionOf(position))[position % STRIDE] as Item;
  }

  isViewed({ id }: File): boolean {
    return this.viewed.has(id);
  }

  /** The index in `files` of the file that it is in. -1 in the summary. */
  fileIndexAt(position: Position): number {
    return sectionOf(position) - 1;
  }

  headOf(fileIndex: number): Position | undefined {
    return this.files[fileIndex] && (fileIndex + 1) * STRIDE + 1;
  }

  /** The next item, or the one before. Files that `enters` turns down are passed over without being read. */
  after(position: Position, step: 1 | -1, enters?: (file: File) => boolean): Position | undefined {
    let section = sectionOf(position);
    if (this.itemsOf(section)[(position % STRIDE) + step]) return position + step;
    do section += step;
    while (enters && this.files[section - 1] && !enters(this.files[section - 1] as File));
    if (section < 0 || section > this.files.length) return undefined;
    return step > 0 ? section * STRIDE : this.endOf(section);
  }

  /** From 0 to 1, with each file taken to be as long as the next. */
  progressAt(position: Position): number {
    const share = (position % STRIDE) / this.itemsOf(sectionOf(position)).length;
    return sectionOf(position) === 0 ? 0 : (this.fileIndexAt(position) + share) / this.files.length;
  }

  /** Where an item of an earlier outline is in this one, or what is nearest to it. */
  find(earlier: Outline, position: Position): Position {
    const path = earlier.files[earlier.fileIndexAt(position)]?.path;
    const section = this.files.findIndex((file) => file.path === path) + 1;
    if (path !== undefined && section === 0) {
      return this.headOf(Math.min(earlier.fileIndexAt(position), this.files.length - 1)) ?? 0;
    }
    return section * STRIDE + indexOfSame(this.itemsOf(section), earlier.at(position), position % STRIDE);
  }

  private endOf(section: number): Position {
    return section * STRIDE + this.itemsOf(section).length - 1;
  }

  private itemsOf(section: number): Item[] {
    const { sections, files, viewed } = this;
    const known = sections.get(section);
    if (known) return known;
    const file = files[section - 1];
    const comments = this.comments.get(section) ?? [];
    const items = file
      ? fileItems(file, this.isViewed(file), this.isWide, comments)
      : summaryItems(files, viewed, comments);
    if (sections.size >= KEPT_SECTIONS) sections.delete(sections.keys().next().value as number);
    sections.set(section, items);
    return items;
  }
}
