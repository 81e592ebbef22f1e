import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, textAt, valueAt } from '../../../base/files/json-value.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Tokens } from '../../../protocol/methods/usage.ts';
import { claudeFolder, codexFolder } from '../../../protocol/paths.ts';
import { countAt, larger, sumOf, tokensOf } from './tokens.ts';

/** Reading a pipe or a device would never end. */
function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The names in a folder, or none if it cannot be read. */
function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' });
  } catch {
    return [];
  }
}

/** The JSON of each line that holds `mark`. A line that is still being written is not JSON yet, and is passed over. */
async function* recordsIn(path: string, mark: string): AsyncGenerator<unknown> {
  const parsed = (line: string): unknown[] => (line.includes(mark) ? [parseJson(line.trim())] : []);
  let unfinished = '';
  // Not readline, which also ends a line at U+2028 in some releases of Node.
  for await (const chunk of createReadStream(path, 'utf8')) {
    const lines = (chunk as string).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield* lines.flatMap(parsed);
  }
  yield* parsed(unfinished);
}

export interface TranscriptRef {
  provider: string;
  id: string;
  /** As the agent's hooks gave it. */
  path: string | null;
}

export type Counted = { tokens: Tokens } | { reason: string };

interface Format {
  /** The places where the transcript of a session may be. */
  search(id: string): string[];
  count(path: string): Promise<Tokens>;
}

const claudeTokens = (usage: unknown): Tokens =>
  tokensOf({
    input: countAt(usage, 'input_tokens'),
    output: countAt(usage, 'output_tokens'),
    cache_read: countAt(usage, 'cache_read_input_tokens'),
    cache_write: countAt(usage, 'cache_creation_input_tokens'),
  });

/** The other iterations are part of the message's own counts. */
function withAdvisors(usage: unknown): Tokens {
  const iterations = valueAt(usage, 'iterations');
  const advice = Array.isArray(iterations)
    ? iterations.filter((each) => textAt(each, 'type') === 'advisor_message')
    : [];
  return sumOf([usage, ...advice].map(claudeTokens));
}

const claude: Format = {
  search(id) {
    const projects = join(claudeFolder(), 'projects');
    return namesIn(projects).map((project) => join(projects, project, `${id}.jsonl`));
  },

  async count(path) {
    const helpers = join(path.replace(/\.jsonl$/, ''), 'subagents');
    const helperFiles = namesIn(helpers, true)
      .filter((name) => /(^|\/)agent-[^/]*\.jsonl$/.test(name))
      .map((name) => join(helpers, name));
    // A message is written once for each of its blocks, as its counts grow.
    const messages = new Map<unknown, Tokens>();
    for (const file of [path, ...helperFiles.filter(isFile)]) {
      for await (const record of recordsIn(file, '"usage"')) {
        if (textAt(record, 'type') !== 'assistant' || textAt(record, 'message', 'model') === '<synthetic>') continue;
        const id = textAt(record, 'message', 'id') ?? messages.size;
        messages.set(id, larger(messages.get(id), withAdvisors(valueAt(record, 'message', 'usage'))));
      }
    }
    return sumOf([...messages.values()]);
  },
};

/** Codex counts what it read from the cache as input too. */
function codexTokens(usage: unknown): Tokens {
  const cache_read = countAt(usage, 'cached_input_tokens');
  const input = Math.max(0, countAt(usage, 'input_tokens') - cache_read);
  return tokensOf({ input, output: countAt(usage, 'output_tokens'), cache_read, cache_write: 0 });
}

const codex: Format = {
  search(id) {
    const sessions = join(codexFolder(), 'sessions');
    const names = namesIn(sessions, true).filter((name) => name.endsWith(`-${id}.jsonl`));
    return names.map((name) => join(sessions, name));
  },

  async count(path) {
    const responses = new Map<unknown, Tokens>();
    let runningTotal = sumOf([]);
    for await (const record of recordsIn(path, '"token_')) {
      const [type, payload] = [textAt(record, 'type'), valueAt(record, 'payload')];
      if (type === 'token_usage_record') {
        const id = textAt(payload, 'response_id') ?? responses.size;
        responses.set(id, larger(responses.get(id), codexTokens(valueAt(payload, 'usage'))));
      } else if (type === 'event_msg' && textAt(payload, 'type') === 'token_count') {
        runningTotal = larger(runningTotal, codexTokens(valueAt(payload, 'info', 'total_token_usage')));
      }
    }
    return responses.size > 0 ? sumOf([...responses.values()]) : runningTotal;
  },
};

const FORMATS = new Map(Object.entries({ claude, codex }));

async function countOne({ provider, id, path }: TranscriptRef): Promise<Counted> {
  const format = FORMATS.get(provider);
  if (!format) return { reason: 'only the transcripts of Claude Code and Codex can be read' };
  const found = path && isFile(path) ? path : !id.includes('/') && format.search(id).find(isFile);
  if (!found) return { reason: 'it has no transcript' };
  return format.count(found).then(
    (tokens) => ({ tokens }),
    (error: unknown) => ({ reason: messageOf(error) }),
  );
}

/** For the reader process: a transcript can have hundreds of megabytes. */
export async function countTokens(...sessions: TranscriptRef[]): Promise<Counted[]> {
  const counted: Counted[] = [];
  for (const session of sessions) counted.push(await countOne(session));
  return counted;
}
