import type { Tool } from './tool.ts';
import { STOP_WORDS, SYNONYMS } from './vocabulary.ts';

/** What a word is worth, by where a tool has it. */
const WEIGHT = { name: 3, summary: 1.5, description: 1, params: 0.6 };
/** What a related word is worth, beside the very word. */
const SYNONYM_SHARE = 0.7;
const PREFIX_SHARE = 0.5;
/** In a near tie, the tool that changes nothing comes first. */
const READ_BONUS = 1.1;
/** Tools that score less than this share of the best are noise. */
const CUTOFF = 0.25;

export const summaryOf = ({ description }: Tool): string => description.split(/(?<=[.!?])\s|\n/, 1)[0] ?? '';

/** Rough, but the same for both sides: "closing", "closes" and "close" all give "clos". */
function stem(word: string): string {
  return word
    .replace(/ies$/, 'y')
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(ing|ed)$/, '')
    .replace(/(?<=..)(\p{L})\1$/u, '$1')
    .replace(/(?<=...)e$/, '');
}

function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word)).map(stem);
}

const synonymGroups = SYNONYMS.map(stemsOf);

function shareOf(wanted: string, word: string, synonyms: string[]): number {
  if (word === wanted) return 1;
  if (synonyms.includes(word)) return SYNONYM_SHARE;
  return wanted.length >= 3 && word.startsWith(wanted) ? PREFIX_SHARE : 0;
}

function weighWords(tool: Tool): [word: string, weight: number][] {
  const params = Object.entries(tool.schemas().inputSchema.properties ?? {})
    .filter(([name]) => !name.endsWith('_id'))
    .map(([name, schema]) => `${name} ${(schema as { description?: string }).description ?? ''}`);
  const texts = { name: tool.name, summary: summaryOf(tool), description: tool.description, params: params.join(' ') };
  return (Object.keys(WEIGHT) as (keyof typeof WEIGHT)[]).flatMap((field) =>
    stemsOf(texts[field]).map((word): [string, number] => [word, WEIGHT[field]]),
  );
}

/** The tools that fit plain words, best first. With no words, all of them by name. */
export function searchTools(tools: Tool[], query: string): Tool[] {
  if (!query.trim()) return tools.toSorted((a, b) => a.name.localeCompare(b.name));
  const entries = tools.map((tool) => ({ tool, words: weighWords(tool), score: 0, matched: new Set<string>() }));

  for (const wanted of new Set(stemsOf(query))) {
    const synonyms = synonymGroups.filter((group) => group.includes(wanted)).flat();
    const matches = entries.flatMap((entry) => {
      const hits = entry.words.filter(([word]) => shareOf(wanted, word, synonyms) > 0);
      for (const [word] of hits) entry.matched.add(word);
      const worth = Math.max(0, ...hits.map(([word, weight]) => weight * shareOf(wanted, word, synonyms)));
      return worth > 0 ? [{ entry, worth }] : [];
    });
    // A word that few tools have says more than one that most have.
    const rarity = Math.log(1 + entries.length / matches.length);
    for (const { entry, worth } of matches) entry.score += worth * rarity;
  }

  for (const entry of entries) {
    // Of two tools that match alike, the one whose name says nothing else is meant.
    const name = stemsOf(entry.tool.name);
    entry.score *= 1 + name.filter((word) => entry.matched.has(word)).length / (2 * name.length || 1);
    if (entry.tool.effect === 'read') entry.score *= READ_BONUS;
  }
  const best = Math.max(...entries.map(({ score }) => score));
  const exactName = query.trim().toLowerCase().replaceAll('.', '_');
  const found = entries.filter(({ score, tool }) => score > best * CUTOFF && tool.name !== exactName);
  return [
    ...tools.filter(({ name }) => name === exactName),
    ...found.sort((a, b) => b.score - a.score).map(({ tool }) => tool),
  ];
}
