import type { EndingTab } from '../protocol/methods/shapes.ts';
import { printError, printLine } from './stdio.ts';

export type IdFormat = 'refs' | 'uuids' | 'both';

/** A result that has the fields `<name>_id` and `<name>_ref`. */
type WithIds<Name extends string> = Partial<Record<`${Name}_id` | `${Name}_ref`, string>>;

interface Listed {
  id: string;
  ref: string;
}

/** Drops each id that has a ref beside it, or the reverse, at any depth. */
export function filterIds(value: unknown, format: IdFormat): unknown {
  if (format === 'both' || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => filterIds(item, format));
  const [dropped, kept] = format === 'refs' ? [/(^|_)id(s?)$/, '$1ref$2'] : [/(^|_)ref(s?)$/, '$1id$2'];
  const entries = Object.entries(value).filter(([key]) => !(dropped.test(key) && key.replace(dropped, kept) in value));
  return Object.fromEntries(entries.map(([key, item]) => [key, filterIds(item, format)]));
}

export { counted } from '../base/wording/counted.ts';

/** `key=value` for each value that is set. */
export function pairs(fields: Record<string, string | number | boolean | null | undefined>): string {
  const set = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  return set.map(([key, value]) => `${key}=${value}`).join(' ');
}

/** Programs choose their own titles, which must neither break a row nor steer the reader's terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** A row of a list. Fields that are false are left out. */
export function row(isCurrent: boolean, ...fields: (string | false)[]): string {
  return printable(`${isCurrent ? '* ' : '  '}${fields.filter((field) => field !== false).join('  ')}`);
}

export const rowsOr = (empty: string, rows: string[]): string => (rows.length ? rows.join('\n') : empty);

/** Prints results as `--json` and `--id-format` ask. */
export class Output {
  constructor(
    readonly wantsJson: boolean,
    /** Undefined unless the flag was given. */
    readonly chosenFormat: IdFormat | undefined,
  ) {}

  private get format(): IdFormat {
    return this.chosenFormat ?? 'refs';
  }

  /** Prints JSON, whatever the flags say. */
  json(result: unknown, format: IdFormat = this.format): void {
    printLine(JSON.stringify(filterIds(result, format), null, 2));
  }

  /** Prints the result as JSON if that was asked for, else the plain text, if there is any. */
  result(result: object, plain?: string, format?: IdFormat): void {
    if (this.wantsJson) {
      this.json(result, format);
      return;
    }
    if ('warning' in result && result.warning) printError(`Warning: ${result.warning}`);
    if (plain !== undefined) printLine(plain);
  }

  /** Plain: `OK`, and the handles of these objects. */
  ok<Name extends string = never>(result: object & WithIds<NoInfer<Name>>, ...names: Name[]): void {
    this.result(result, ['OK', ...names.map((name) => this.handle(result, name))].join(' '));
  }

  /** Prints what a `--dry-run` would end. False, and silent, for the result of a real run. */
  preview(result: { would_end?: EndingTab[] }, ...firstLines: string[]): boolean {
    if (!result.would_end) return false;
    const rows = result.would_end.map((tab) => {
      const running = tab.running.length ? `  running: ${tab.running.join(', ')}` : '';
      return `Would end ${this.handle(tab, 'surface')}  "${tab.title}"${running}`;
    });
    this.result(result, rowsOr('Nothing would end', [...firstLines, ...rows].map(printable)));
    return true;
  }

  /** `surface:3`, its UUID, or `surface:3 (<uuid>)`. */
  handle<Name extends string>(result: WithIds<NoInfer<Name>>, name: Name): string | undefined {
    const [id, ref] = [result[`${name}_id`], result[`${name}_ref`]];
    return id && { refs: ref, uuids: id, both: `${ref} (${id})` }[this.format];
  }

  /** `surface=surface:3 pane=pane:2`. */
  handles<Name extends string>(result: WithIds<NoInfer<Name>>, ...names: Name[]): string {
    return pairs(Object.fromEntries(names.map((name) => [name, this.handle(result, name)])));
  }

  /** The handle of an item of a list. */
  listed({ id, ref }: Listed): string {
    return { refs: ref, uuids: id, both: `${ref} ${id}` }[this.format];
  }
}
