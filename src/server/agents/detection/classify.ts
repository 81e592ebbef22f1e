import { hasCode, ProgramaError } from '../../../protocol/errors.ts';
import { screenLines } from '../../../vt/read.ts';
import { type Pattern, regexPattern } from '../../search/pattern.ts';
import { runQuickly, runSlowly } from '../../search/threads.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import type { Manifest, Manifests } from './manifests.ts';

/** A terminal at one moment. */
export interface Sample {
  lines: string[];
  title: string;
}

export interface Verdict {
  state: Manifest['states'][number];
  pattern: string;
}

/** One wrapped line can fill a screen. */
const MAX_TEXT_LENGTH = 16 * 1024;
const NEVER = new AbortController().signal;
const bundledRegexes = new Map<string, RegExp>();

export const sampleOf = ({ vt, surface }: Terminal): Sample => ({
  lines: screenLines(vt),
  title: surface.programTitle ?? '',
});

const lastLines = ({ lines }: Sample, count: number): string => lines.slice(-count).join('\n').slice(-MAX_TEXT_LENGTH);

/** In a manifest, `^` and `$` anchor the whole sample unless it asks otherwise. */
const compile = (pattern: string): Pattern => regexPattern(pattern, false, false);

function matchesHere(pattern: string, text: string): boolean {
  if (!bundledRegexes.has(pattern)) {
    const { source, flags } = compile(pattern);
    bundledRegexes.set(pattern, new RegExp(source, flags));
  }
  return (bundledRegexes.get(pattern) as RegExp).test(text);
}

/** Tries a manifest's patterns. A user's run on another thread, and one that never ends gets its file rejected. */
export class Classifier {
  constructor(
    private readonly manifests: Manifests,
    private readonly manifest: Manifest,
  ) {}

  async recognizes(sample: Sample): Promise<boolean> {
    const text = lastLines(sample, sample.lines.length);
    return (await this.firstMatch(this.manifest.recognize.screen_patterns, text)) !== undefined;
  }

  /** Undefined if the screen does not tell. A pattern that also matches `typed` is passed over. */
  async classify(sample: Sample, typed?: string): Promise<Verdict | undefined> {
    const { hold_patterns, states } = this.manifest;
    if (await this.firstMatch(hold_patterns, lastLines(sample, sample.lines.length))) return undefined;
    for (const state of states.toSorted((a, b) => b.priority - a.priority)) {
      const pattern =
        (await this.firstMatch(state.patterns, lastLines(sample, state.anchor_last_n_lines), typed)) ??
        (await this.firstMatch(state.title_patterns, sample.title));
      if (pattern) return { state, pattern };
    }
    return undefined;
  }

  private async firstMatch(patterns: string[], text: string, unless?: string): Promise<string | undefined> {
    for (const pattern of patterns) {
      if (!(await this.matches(pattern, text))) continue;
      if (!unless || !(await this.matches(pattern, unless.slice(-MAX_TEXT_LENGTH)))) return pattern;
    }
    return undefined;
  }

  private async matches(pattern: string, text: string): Promise<boolean> {
    if (!this.manifest.path) return matchesHere(pattern, text);
    const job = { haystack: { text }, patterns: [compile(pattern)] };
    try {
      const [quick] = (await runQuickly('match', job)).matches;
      return (quick === undefined ? await runSlowly('match', job, NEVER, ({ matches }) => matches[0]) : quick) !== null;
    } catch (error) {
      if (!hasCode(error, 'timeout')) throw error;
      const reason = `${JSON.stringify(pattern.slice(0, 80))}: pattern takes too long`;
      this.manifests.reject(this.manifest, reason);
      throw new ProgramaError('timeout', `${this.manifest.path}: ${reason}`);
    }
  }
}
