import { hasCode, ProgramaError } from '../../../../protocol/errors.ts';
import { type Located, locate, regexPattern } from '../../../host/matching/pattern.ts';
import { runQuickly, runSlowly } from '../../../host/matching/threads.ts';
import { boxAt, type InputBox, textToCursor } from './input-box.ts';
import type { Manifest, Manifests } from './manifests.ts';
import type { Sample } from './sample.ts';

export interface Verdict {
  state: Manifest['states'][number];
  pattern: string | null;
  /** What the pattern's group `text` holds, such as an error's words. */
  text?: string;
}

/** What a manifest makes of a screen. */
export interface Reading {
  /** Undefined if the screen does not tell. */
  verdict?: Verdict;
  box?: InputBox;
  /** The last turn was cut short. */
  wasInterrupted?: boolean;
}

/** One wrapped line can fill a screen. */
const MAX_TEXT_LENGTH = 64 * 1024;
const NEVER = new AbortController().signal;
const AT_REST: Verdict = {
  state: {
    ...{ bucket: 'idle', kind: null, priority: 0, anchor_last_n_lines: 1, patterns: [], title_patterns: [] },
    ...{ confidence: null, source_notes: null },
  },
  pattern: null,
};

const lastOf = (lines: string[], count = Infinity): string => lines.slice(-count).join('\n').slice(-MAX_TEXT_LENGTH);

/** Tries a manifest's patterns. A user's run on another thread, and one that never ends gets its file rejected. */
export class Classifier {
  constructor(
    private readonly manifests: Manifests,
    private readonly manifest: Manifest,
  ) {}

  async recognizes({ lines }: Sample): Promise<boolean> {
    return !!(await this.firstMatch(this.manifest.recognize.screen_patterns, lastOf(lines)));
  }

  /** A pattern that also matches `typed` is passed over. */
  async read(sample: Sample, typed?: string): Promise<Reading> {
    const { hold_patterns, interrupt_patterns, states } = this.manifest;
    const box = await this.findBox(sample);
    // What a person has typed is not the agent's own words.
    const lines = box ? sample.lines.toSpliced(box.firstLine, box.lastLine - box.firstLine + 1, '') : sample.lines;
    if (!box && (await this.firstMatch(hold_patterns, lastOf(lines)))) return {};
    const wasInterrupted = !!(await this.firstMatch(interrupt_patterns, lastOf(lines)));
    for (const state of states.toSorted((a, b) => b.priority - a.priority)) {
      // A dialog takes the place of the box. With that in view, its words are only being quoted.
      const patterns = box && state.bucket === 'blocked' ? [] : state.patterns;
      const found =
        (await this.firstMatch(patterns, lastOf(lines, state.anchor_last_n_lines), typed)) ??
        (await this.firstMatch(state.title_patterns, sample.title));
      if (found) return { verdict: { state, ...found }, box, wasInterrupted };
    }
    return { verdict: box && AT_REST, box, wasInterrupted };
  }

  private async findBox(sample: Sample): Promise<InputBox | undefined> {
    const { patterns = [], cursor = null, placeholders = [] } = this.manifest.input_box ?? {};
    for (const pattern of patterns) {
      const found = await this.locate(pattern, textToCursor(sample));
      const box = found && boxAt(sample, found, cursor);
      if (box) return (await this.firstMatch(placeholders, box.text)) ? { ...box, text: '' } : box;
    }
    return undefined;
  }

  private async firstMatch(patterns: string[], text: string, unless = ''): Promise<Omit<Verdict, 'state'> | undefined> {
    for (const pattern of patterns) {
      const found = await this.locate(pattern, text);
      if (!found || (unless && (await this.locate(pattern, lastOf([unless]))))) continue;
      return { pattern, text: found.groups.text && text.slice(...found.groups.text) };
    }
    return undefined;
  }

  private async locate(source: string, text: string): Promise<Located | null> {
    // In a manifest, `^` and `$` anchor the whole sample unless it asks otherwise.
    const job = { pattern: regexPattern(source, false, false), text };
    if (!this.manifest.path) return locate(job);
    try {
      const quick = await runQuickly('locate', job);
      return quick === undefined ? await runSlowly('locate', job, NEVER, (found) => found) : quick;
    } catch (error) {
      if (!hasCode(error, 'timeout')) throw error;
      const reason = `${JSON.stringify(source.slice(0, 80))}: pattern takes too long`;
      this.manifests.reject(this.manifest, reason);
      throw new ProgramaError('timeout', `${this.manifest.path}: ${reason}`);
    }
  }
}
