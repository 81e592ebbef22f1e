import { existsSync, writeFileSync } from 'node:fs';

const FOREIGN_WORDS = ['終端', 'ターミナル', '터미널', 'größe', 'окно', '🚀', '✔', 'a\u0308'];

/** Files of made-up output. They are the same in every run. */
export class Workloads {
  #seed = 1;

  constructor(folder) {
    this.folder = folder;
    this.words = Array.from({ length: 3000 }, () =>
      this.#some(2, 10, () => String.fromCharCode(97 + this.#below(26))).join(''),
    );
  }

  #below(limit) {
    this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#seed / 2 ** 32) * limit);
  }

  #some(least, most, make) {
    return Array.from({ length: least + this.#below(most - least + 1) }, make);
  }

  #word = () => this.words[this.#below(this.words.length)];

  #pieces = {
    plain: () => `${this.#some(5, 17, this.#word).join(' ')}\n`,
    coloured: () => `${this.#some(4, 14, () => `\x1b[3${1 + this.#below(6)}m${this.#word()}\x1b[0m`).join(' ')}\n`,
    'mixed scripts': () => `${this.#some(3, 8, () => `${this.#word()} ${FOREIGN_WORDS[this.#below(8)]}`).join(' ')}\n`,
    redraws: () =>
      `\x1b[${1 + this.#below(40)}H\x1b[38;5;${this.#below(256)}m${this.#some(4, 10, this.#word).join(' ')}\x1b[K`,
  };

  get kinds() {
    return Object.keys(this.#pieces);
  }

  #file(name, make) {
    const path = `${this.folder}/${name.replaceAll(' ', '-')}`;
    this.#seed = 2;
    if (!existsSync(path)) writeFileSync(path, make());
    return path;
  }

  /** The path of 10 MB of one kind. */
  flood(kind) {
    return this.#file(kind, () => {
      const pieces = [];
      for (let bytes = 0; bytes < 10_000_000; bytes += Buffer.byteLength(pieces.at(-1)))
        pieces.push(this.#pieces[kind]());
      return `${pieces.join('')}\x1b[0m`;
    });
  }

  /** The path of 10,000 plain lines, one of which holds `NEEDLE`. */
  history() {
    const line = (_, index) => (index === 5000 ? 'a NEEDLE\n' : this.#pieces.plain());
    return this.#file('history', () => Array.from({ length: 10_000 }, line).join(''));
  }
}
