import parser from 'yargs-parser';
import { UsageError } from './errors.ts';
import type { ParsedWords } from './params.ts';
import { flagLabel, flagsOf, type Params } from './params.ts';
import { tmuxHint } from './tmux/parse.ts';

/** Every word stays as it was typed: `007` is no number, and `--title -x` is a title. */
const configuration = {
  'boolean-negation': false,
  'camel-case-expansion': false,
  'dot-notation': false,
  'nargs-eats-options': true,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'populate--': true,
  'short-option-groups': false,
  'strip-aliased': true,
};

/** Sorts a command's words by our own rules: flags go anywhere before `--`. */
export function parseWords(command: string, params: Params, words: string[]): ParsedWords {
  const narg: Record<string, number> = {};
  const alias: Record<string, string> = {};
  for (const [name, flag] of flagsOf(params)) {
    narg[name] = flag.placeholder ? 1 : 0;
    if (flag.alias) alias[name] = flag.alias;
  }
  const { argv, error } = parser.detailed(words, { narg, alias, configuration });
  const { _: operands, '--': trailing = [], ...given } = argv;

  const flags = new Map<string, string[]>();
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(narg, name)) {
      const word = words.find((candidate) => candidate.replace(/^--?/, '').startsWith(name)) ?? flagLabel(name);
      const hint = word.startsWith('--') ? undefined : tmuxHint(command);
      throw new UsageError(`${command}: unknown flag '${word}'${hint ? `. ${hint}` : ''}`);
    }
    flags.set(name, [value].flat().map(String));
  }
  if (error) {
    // Its two errors end in the flag's name: a value is missing, or a switch was given one.
    const name = error.message.slice(error.message.lastIndexOf(' ') + 1);
    throw new UsageError(`${command}: ${flagLabel(name)} ${narg[name] === 0 ? 'takes no value' : 'requires a value'}`);
  }
  return { flags, operands: operands.map(String), trailing: trailing.map(String) };
}
