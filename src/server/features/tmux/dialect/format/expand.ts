import { basename, dirname } from 'node:path';
import { matchesGlob } from '../../../../../protocol/tmux/glob.ts';
import { inSession, inWindow, placesOfPanes } from '../../../../../protocol/tmux/target.ts';
import { formatTime } from './time.ts';
import { lookUp, type Scope } from './variables.ts';

const SHORT_NAMES: Record<string, string> = {
  D: 'pane_id',
  F: 'window_flags',
  H: 'host',
  I: 'window_index',
  P: 'pane_index',
  S: 'session_name',
  T: 'pane_title',
  W: 'window_name',
  h: 'host_short',
};

/** An option can expand to itself. */
const MAX_DEPTH = 100;
const MAX_EXPANSIONS = 100_000;
const MAX_REPEATED = 100_000;
const MAX_WIDTH = 10_000;
const JOB_AGE_MS = 1000;

export const isTrue = (value: string): boolean => value !== '' && value !== '0';
const flag = (value: boolean): string => (value ? '1' : '0');

/** The index of the first of these characters that is neither escaped nor inside a nested `#{}`, or -1. */
function indexOutside(text: string, ends: string, from = 0): number {
  for (let at = from, depth = 0; at < text.length; at++) {
    const character = text[at] as string;
    if (character === '#' && /[,#{}:]/.test(text[at + 1] ?? '')) depth += Number(text[++at] === '{');
    else if (depth > 0) depth -= Number(character === '}');
    else if (ends.includes(character)) return at;
  }
  return -1;
}

function closingBracket(text: string, opening: number): number {
  for (let at = opening, depth = 0; at < text.length; at++) {
    depth += Number(text[at] === '(') - Number(text[at] === ')');
    if (depth === 0) return at;
  }
  return -1;
}

function splitOutside(text: string, separator: string, most = Number.POSITIVE_INFINITY): string[] {
  const at = most > 1 ? indexOutside(text, separator) : -1;
  return at < 0 ? [text] : [text.slice(0, at), ...splitOutside(text.slice(at + 1), separator, most - 1)];
}

interface Modifier {
  name: string;
  args: string[];
}

/** Cuts `s/a/b/;=5:name` into its modifiers and what follows the colon. */
function readModifiers(text: string): { modifiers: Modifier[]; body: string } {
  const end = indexOutside(text, ':');
  const modifiers = splitOutside(text.slice(0, Math.max(end, 0)), ';').map((part): Modifier | undefined => {
    if (/^([labdnwETSWPL<>!]|\|\||&&|!!|[=!<>]=)$/.test(part)) return { name: part, args: [] };
    const [, name, rest = ''] = /^([mNst=peqR])(.*)$/s.exec(part) ?? [];
    if (!name || !/^[^\w-]/.test(rest)) return name ? { name, args: rest ? [rest] : [] } : undefined;
    return { name, args: splitOutside(rest.slice(1), rest[0] as string) };
  });
  if (end < 0 || modifiers.includes(undefined)) return { modifiers: [], body: text };
  return { modifiers: modifiers as Modifier[], body: text.slice(end + 1) };
}

function regExpOf(pattern: string, flags: string): RegExp | undefined {
  const classes: Record<string, string> = { alpha: 'a-zA-Z', digit: '0-9', alnum: 'a-zA-Z0-9', space: '\\s' };
  try {
    return new RegExp(
      pattern.replace(/\[:(\w+):\]/g, (whole, name: string) => classes[name] ?? whole),
      flags,
    );
  } catch {
    return undefined;
  }
}

function matches(pattern: string, text: string, flags = ''): boolean {
  const folded = (part: string): string => (flags.includes('i') ? part.toLowerCase() : part);
  if (!flags.includes('r')) return matchesGlob(folded(pattern), folded(text));
  return regExpOf(pattern, flags.includes('i') ? 'i' : '')?.test(text) ?? false;
}

const COMPARISONS: Record<string, <Value>(a: Value, b: Value) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

function calculate([operator = '', flags = '', places]: string[], operands: string[]): string {
  const isWhole = !flags.includes('f');
  const [a = Number.NaN, b = Number.NaN] = operands.map((word) => (isWhole ? Math.trunc(Number(word)) : Number(word)));
  const results: Record<string, number> = { '+': a + b, '-': a - b, '*': a * b, '/': a / b, m: a % b, '%': a % b };
  const result = results[operator] ?? Number(COMPARISONS[operator]?.(a, b));
  if (!Number.isFinite(a + b + result)) return '';
  return (isWhole ? Math.trunc(result) : result).toFixed(Math.min(Math.abs(Number(places ?? (isWhole ? 0 : 2))), 100));
}

/** `s`, `=` and `p`, in that order whatever the order given. */
function reshape(value: string, { name, args }: Modifier): string {
  const [first = '', second = '', flags = ''] = args;
  if (name === 's') {
    const pattern = args.length > 1 && regExpOf(first, flags.includes('i') ? 'gi' : 'g');
    const replacement = second.replaceAll('$', '$$$$').replace(/\\(\d)/g, (_, n) => (n === '0' ? '$&' : `$${n}`));
    return pattern ? value.replace(pattern, replacement) : value;
  }
  const count = Number(first) || 0;
  const characters = [...value];
  if (name === 'p') {
    const padding = ' '.repeat(Math.max(0, Math.min(Math.abs(count), MAX_WIDTH) - characters.length));
    return count > 0 ? value + padding : padding + value;
  }
  if (!count || characters.length <= Math.abs(count)) return value;
  return count > 0 ? characters.slice(0, count).join('') + second : second + characters.slice(count).join('');
}

class Expansion {
  private depth = 0;
  private count = 0;

  expand(format: string, scope: Scope): string {
    if (this.depth >= MAX_DEPTH || ++this.count > MAX_EXPANSIONS) return '';
    this.depth++;
    let text = '';
    for (let at = 0; at < format.length; at++) {
      const next = format[at + 1];
      if (format[at] !== '#' || next === undefined) {
        const end = format.indexOf('#', at + 1);
        text += format.slice(at, end < 0 ? undefined : end);
        at = end < 0 ? format.length : end - 1;
      } else if (next === '{') {
        const end = indexOutside(format, '}', at + 2);
        if (end < 0) break;
        text += this.replace(format.slice(at + 2, end), scope);
        at = end;
      } else if (next === '(') {
        const end = closingBracket(format, at + 1);
        if (end < 0) break;
        text += this.job(format.slice(at + 2, end), scope);
        at = end;
      } else {
        const name = SHORT_NAMES[next];
        // Before `[`, a doubled `#` is the business of styles.
        const isEscape = ',#}'.includes(next) && !/^#+\[/.test(format.slice(at));
        text += name ? (lookUp(name, scope) ?? '') : isEscape ? next : `#${next}`;
        at++;
      }
    }
    this.depth--;
    return text;
  }

  /** What a command prints may be a stranger's text. It may hold styles and plain variables, but no more. */
  private job(written: string, scope: Scope): string {
    const { jobs, client, session, window, surface, jobAgeMs = JOB_AGE_MS } = scope;
    if (!jobs) return '';
    const plain = { ...scope, jobs: undefined };
    const key = `${client?.name} ${written.includes('#') ? (surface ?? window)?.id : ''} ${written}`;
    const output = jobs.outputOf(key, this.expand(written, plain), session, jobAgeMs);
    return this.expand(
      output.replace(/##|#\{(?![\w@-]+\})/g, (found) => (found === '##' ? found : '##{')),
      plain,
    );
  }

  private replace(inner: string, scope: Scope): string {
    if (/^[\w@-]+$/.test(inner)) return lookUp(inner, scope) ?? '';
    const { modifiers: written, body } = readModifiers(inner);
    const modifiers = written.map(({ name, args }) => ({ name, args: args.map((arg) => this.expand(arg, scope)) }));
    const named = (wanted: string): Modifier[] => modifiers.filter(({ name }) => name === wanted);
    let value = this.evaluate(body, modifiers, scope);
    if (named('T').length) value = formatTime(value, new Date());
    if (named('E').length || named('T').length) value = this.expand(value, scope);
    value = ['s', '=', 'p'].flatMap(named).reduce(reshape, value);
    if (named('n').length) return String(Buffer.byteLength(value));
    return named('w').length ? String([...value].length) : value;
  }

  private evaluate(body: string, modifiers: Modifier[], scope: Scope): string {
    const operands = (most?: number): string[] => splitOutside(body, ',', most).map((part) => this.expand(part, scope));
    for (const { name, args } of modifiers) {
      if (name === 'l') return body.replace(/#([,#}:])/g, '$1');
      if (name === 'a') return String.fromCharCode(Number(operands(1)[0])).replace(/[^ -~]/, '');
      if (name === '!' || name === '!!') return flag(isTrue(this.expand(body, scope)) === (name === '!!'));
      if (name === '||') return flag(operands().some(isTrue));
      if (name === '&&') return flag(operands().every(isTrue));
      if (name === 'e') return calculate(args, operands(2));
      if ('SWP'.includes(name)) return this.loop(name, body, scope);
      if (name === 'N') {
        const sessions = scope.snapshot.sessions.map((session) => session.name);
        const names = args[0] === 's' ? sessions : scope.session?.workspaces.map(({ title }) => title);
        return flag(names?.includes(this.expand(body, scope)) ?? false);
      }
      if (name === 'm' || name === 'R' || COMPARISONS[name]) {
        const [a = '', b] = operands(2);
        if (b === undefined) return '';
        if (name === 'R')
          return a.repeat(Math.max(0, Math.min(Number(b) || 0, MAX_WIDTH, MAX_REPEATED / (a.length || 1))));
        return flag(COMPARISONS[name]?.(a, b) ?? matches(a, b, args[0]));
      }
    }
    if (body.startsWith('?')) return this.choose(splitOutside(body.slice(1), ','), scope);
    return body.includes('#{') ? this.expand(body, scope) : this.variable(body, modifiers, scope);
  }

  private choose([condition = '', then, ...rest]: string[], scope: Scope): string {
    if (then === undefined) return this.expand(condition, scope);
    const expanded = lookUp(condition, scope) ?? this.expand(condition, scope);
    return expanded !== condition && isTrue(expanded) ? this.expand(then, scope) : this.choose(rest, scope);
  }

  private loop(kind: string, body: string, scope: Scope): string {
    const [format = '', activeFormat = format] = splitOutside(body, ',', 2);
    const { session, window, snapshot } = scope;
    const places = {
      S: () => snapshot.sessions.map((each) => ({ place: inSession(each), isActive: false })),
      W: () => session?.workspaces.map((each) => ({ place: inWindow(session, each), isActive: each.selected })),
      P: () =>
        session && window && placesOfPanes(session, window).map((place) => ({ place, isActive: place.pane.focused })),
    }[kind as 'S' | 'W' | 'P']();
    const texts = places?.map(({ place, isActive }) =>
      this.expand(isActive ? activeFormat : format, { ...scope, ...place }),
    );
    return texts?.join('') ?? '';
  }

  private variable(key: string, modifiers: Modifier[], scope: Scope): string {
    let value = lookUp(key, scope) ?? '';
    for (const { name, args } of value ? modifiers : []) {
      if (name === 't') value = formatTime(args[0] === 'f' ? (args[1] ?? '') : '%c', new Date(Number(value) * 1000));
      if (name === 'b') value = basename(value) || '/';
      if (name === 'd') value = dirname(value);
      if (name === 'q')
        value = args[0] ? value.replaceAll('#', '##') : value.replace(/[|&;<>()$`\\"'*?[# =%]/g, '\\$&');
    }
    return value;
  }
}

/** `withTime` also fills in `%H` and the like, as `display-message` does. */
export function expandFormat(format: string, scope: Scope, withTime: boolean): string {
  return new Expansion().expand(withTime && format.includes('%') ? formatTime(format, new Date()) : format, scope);
}
