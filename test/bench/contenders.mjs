import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Host } from './host.mjs';

export const PROMPT = '§';
const HISTORY_LINES = 10_000;
const WORKLOAD_COMMANDS = /^(sh|dash|cat|sleep)$/;

function readOrEmpty(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** One fresh multiplexer, with a HOME and a socket of its own. */
class Contender {
  /** Undefined, with a note, if the program is not installed. */
  static entrant(Kind, file, versionFlag) {
    const { stdout } = spawnSync(file, [versionFlag], { encoding: 'utf8' });
    if (stdout) return { label: stdout.trim(), Kind, create: (home) => new Kind(file, home) };
    console.error(`${file} was not found, and is left out`);
  }

  constructor(file, home) {
    this.file = file;
    this.home = home;
    this.env = {
      HOME: home,
      PATH: process.env.PATH,
      SHELL: '/bin/sh',
      ENV: `${home}/rc`,
      TERM: 'xterm-256color',
      COLORTERM: 'truecolor',
      LANG: 'C.UTF-8',
      PROGRAMA_SOCKET_PATH: `${home}/socket`,
      ZELLIJ_SOCKET_DIR: `${home}/zellij`,
    };
    for (const name of ['rc', '.profile']) writeFileSync(`${home}/${name}`, `PS1='${PROMPT} '\n`);
  }

  async start() {
    this.startMs = await this.open(this.startCommand());
    await sleep(1000);
  }

  /** Milliseconds until the prompt is drawn. */
  async open(command) {
    this.host = new Host(command, this.env);
    return (await this.host.sees(PROMPT, 20_000)) - this.host.openedAt;
  }

  run([file, ...args], input) {
    const running = promisify(execFile)(file, args, { env: this.env, maxBuffer: 1 << 28, timeout: 30_000 });
    running.child.stdin.end(input);
    return running;
  }

  /** All that this instance started: only they have its HOME. */
  pids() {
    const isOurs = (pid) => `\0${readOrEmpty(`/proc/${pid}/environ`)}`.includes(`\0HOME=${this.home}\0`);
    return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isOurs(name));
  }

  commandOf = (pid) => readOrEmpty(`/proc/${pid}/comm`).trim();

  #sum(figureOf) {
    const own = this.pids().filter((pid) => !WORKLOAD_COMMANDS.test(this.commandOf(pid)));
    return own.reduce((sum, pid) => sum + figureOf(pid), 0);
  }

  /** Proportional set size of client and server together. */
  megabytes() {
    return this.#sum((pid) => Number(/^Pss:\s+(\d+)/m.exec(readOrEmpty(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0)) / 1024;
  }

  /** With that of finished children, in ticks of 10 ms. */
  cpuMs() {
    const times = (pid) => readOrEmpty(`/proc/${pid}/stat`).split(') ').at(-1).split(' ').slice(11, 15);
    return this.#sum((pid) => times(pid).reduce((sum, ticks) => sum + Number(ticks) * 10, 0));
  }

  stop() {
    for (const signal of ['SIGSTOP', 'SIGKILL']) {
      for (const pid of this.pids()) {
        try {
          process.kill(Number(pid), signal);
        } catch {
          // It has ended already.
        }
      }
    }
  }
}

export class Programa extends Contender {
  static find() {
    return Contender.entrant(Programa, fileURLToPath(new URL('../../bin/programa', import.meta.url)), '--version');
  }

  #socket;
  #replies = new Map();
  #lastId = 0;

  /** A connection of its own, for a caller that does not behave. */
  connect() {
    return connect(this.env.PROGRAMA_SOCKET_PATH).on('error', () => {});
  }

  async call(method, params) {
    if (!this.#socket) {
      this.#socket = this.connect();
      const lines = createInterface({ input: this.#socket }).on('error', () => {});
      lines.on('line', (line) => {
        const reply = JSON.parse(line);
        this.#replies.get(reply.id)?.(reply);
        this.#replies.delete(reply.id);
      });
    }
    const id = ++this.#lastId;
    this.#socket.write(`${JSON.stringify({ id, method, params })}\n`);
    const { ok, result, error } = await new Promise((resolve) => this.#replies.set(id, resolve));
    if (!ok) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  startCommand() {
    mkdirSync(`${this.home}/.config/programa`, { recursive: true });
    writeFileSync(
      `${this.home}/.config/programa/settings.json`,
      JSON.stringify({ terminal: { scrollbackLines: HISTORY_LINES } }),
    );
    return [this.file];
  }

  tmuxCommand = (...args) => [this.file, 'tmux', ...args];
  attachCommand = () => [this.file, 'attach'];
  sendKeyCommand = () => [this.file, 'send-keys', 'Space'];
  openBeside = (command) => this.call('surface.split', { direction: 'right', argv: ['sh', '-c', command] });
  openHidden = (command) => this.call('workspace.create', { argv: ['sh', '-c', `${command}; exec sh`] });
  searchCommand = (word) => [this.file, 'search', word];
}

export class Tmux extends Contender {
  static find = (file) => Contender.entrant(Tmux, file, '-V');

  #tmux = (...args) => [this.file, '-u', '-S', `${this.home}/socket`, '-f', `${this.home}/tmux.conf`, ...args];

  startCommand() {
    writeFileSync(`${this.home}/tmux.conf`, `set -g history-limit ${HISTORY_LINES}\n`);
    return this.#tmux();
  }

  tmuxCommand = this.#tmux;
  attachCommand = () => this.#tmux('attach');
  sendKeyCommand = () => this.#tmux('send-keys', 'Space');
  openBeside = (command) => this.run(this.#tmux('split-window', '-h', '-d', command));
  openHidden = (command) => this.run(this.#tmux('new-window', '-d', `${command}; exec sh`));

  searchCommand(word) {
    const script =
      'for p in $("$@" list-panes -a -F "#D"); do "$@" capture-pane -p -J -S - -t "$p"; done | grep -F "$0"';
    return ['sh', '-c', script, word, ...this.#tmux()];
  }
}

export class Zellij extends Contender {
  static find = (file) => Contender.entrant(Zellij, file, '--version');

  #zellij = (...args) => [this.file, '--config', `${this.home}/zellij.kdl`, ...args];
  #action = (...args) => this.#zellij('--session', 'bench', 'action', ...args);

  startCommand() {
    const config = ['show_startup_tips false', 'show_release_notes false', `scroll_buffer_size ${HISTORY_LINES}`];
    writeFileSync(`${this.home}/zellij.kdl`, `${config.join('\n')}\n`);
    return this.#zellij('--session', 'bench');
  }

  attachCommand = () => this.#zellij('attach', 'bench');
  sendKeyCommand = () => this.#action('write-chars', ' ');

  async openBeside(command) {
    await this.run(this.#action('new-pane', '--direction', 'right', '--', 'sh', '-c', command));
    await this.run(this.#action('move-focus', 'left'));
  }

  async openHidden(command) {
    await this.run(this.#action('new-tab'));
    // It gives no sign of when the new tab takes input.
    await sleep(400);
    await this.run(this.#action('write-chars', `${command}\n`));
    await this.run(this.#action('go-to-tab', '1'));
  }
}
