import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';

/** A real agent's screen, and what its manifest should make of it. */
export interface Screen {
  expected: Expected;
  title: string;
  size: { cols: number; rows: number };
  /** Printed to a blank terminal, these draw it, with its cursor. */
  rows: string[];
}

export interface Expected {
  /** Null for any. */
  bucket: string | null;
  box: 'empty' | 'filled' | 'unseen';
}

const pathOf = (agent: string) => new URL(`../screens/${agent}.json`, import.meta.url);

export const screensOf = (agent: string): Record<string, Screen> =>
  existsSync(pathOf(agent)) ? JSON.parse(readFileSync(pathOf(agent), 'utf8')) : {};

export function keepScreen(agent: string, name: string, screen: Screen): void {
  mkdirSync(new URL('.', pathOf(agent)), { recursive: true });
  writeFileSync(pathOf(agent), `${JSON.stringify({ ...screensOf(agent), [name]: screen }, null, 2)}\n`);
}

export const boxState = (text: string | null | undefined) => (text == null ? 'unseen' : text ? 'filled' : 'empty');

/** What a program prints to look as the real agent did. */
export function drawing(agent: string, name: string): string {
  const { title, rows } = screensOf(agent)[name];
  return `\x1b]2;${title}\x07\x1b[m\x1b[2J${rows.map((row, y) => `\x1b[${y + 1}H${row}`).join('')}`;
}
