import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { AGENTS, manifestIdOf } from '../../../../agents/index.ts';
import { parseObject } from '../../../../base/files/jsonc.ts';
import { readTextFile } from '../../../../base/files/text-file.ts';
import { errnoOf, messageOf } from '../../../../protocol/errors.ts';
import { type ManifestFile, manifestFile } from '../../../../protocol/methods/manifest.ts';
import { manifestFolder } from '../../../../protocol/paths.ts';
import { regexPattern } from '../../../host/matching/pattern.ts';

export interface Manifest extends ManifestFile {
  display_name: string;
  /** Of a user's file. */
  path?: string;
}

export interface Rejection {
  agent: string;
  path: string;
  reason: string;
}

/** Busy terminals ask several times a second. */
const RELOAD_MS = 1000;
const MAX_FILES = 256;

function checked(value: unknown): Manifest {
  const { data, error } = manifestFile.safeParse(value);
  if (!data) throw new Error(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`)[0]);
  const inStates = data.states.flatMap((state) => [...state.patterns, ...state.title_patterns]);
  const { patterns = [], placeholders = [] } = data.input_box ?? {};
  const others = [data.recognize.screen_patterns, data.hold_patterns, data.interrupt_patterns, patterns, placeholders];
  for (const pattern of [...others.flat(), ...inStates]) {
    try {
      regexPattern(pattern);
    } catch (cause) {
      throw new Error(`${JSON.stringify(pattern.slice(0, 80))}: ${messageOf(cause)}`);
    }
  }
  return { ...data, agent: manifestIdOf(data.agent), display_name: data.display_name ?? data.agent };
}

const agentOf = (path: string): string => manifestIdOf(basename(path, '.json'));

function load(path: string, bundled: Manifest[]): Manifest | Rejection {
  const agent = agentOf(path);
  try {
    const file = readTextFile(path);
    const root = file && parseObject(file.text);
    if (!root) throw new Error(file ? 'the file is empty' : 'it is a link to nothing');
    const manifest = checked(getNodeValue(root));
    if (manifest.agent !== agent)
      throw new Error(`agent: is "${manifest.agent}", but the file is named for "${agent}"`);
    // A file that only mends an agent's states must not let prompts into its menus.
    const input_box = manifest.input_box ?? bundled.find((each) => each.agent === agent)?.input_box ?? null;
    return { ...manifest, input_box, path };
  } catch (error) {
    return { agent, path, reason: messageOf(error) };
  }
}

function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    // Loading it says why.
    return '';
  }
}

/** The bundled manifests and the user's. Files are looked at only when a manifest is needed. */
export class Manifests {
  private parsed: Manifest[] | undefined;
  private files = new Map<string, { stamp: string; content: Manifest | Rejection }>();
  private loadedAt = Number.NEGATIVE_INFINITY;

  get bundled(): Manifest[] {
    this.parsed ??= AGENTS.map(({ manifest }) => checked(manifest));
    return this.parsed;
  }

  /** The user's come first. A rejected file leaves the bundled one in force. */
  all(): Manifest[] {
    if (performance.now() - this.loadedAt > RELOAD_MS) this.reload();
    const own = [...this.files.values()].flatMap(({ content }) => ('reason' in content ? [] : [content]));
    return [...own, ...this.bundled].filter(
      ({ agent }, index, list) => list.findIndex((other) => other.agent === agent) === index,
    );
  }

  get(agent: string): Manifest | undefined {
    return this.all().find((manifest) => manifest.agent === manifestIdOf(agent));
  }

  rejected(): Rejection[] {
    return [...this.files.values()].flatMap(({ content }) => ('reason' in content ? [content] : []));
  }

  /** Until its file changes. */
  reject(manifest: Manifest, reason: string): void {
    const { agent, path = '' } = manifest;
    const file = this.files.get(path);
    if (file?.content === manifest) file.content = { agent, path, reason };
  }

  reload(): void {
    const folder = manifestFolder();
    const before = this.files;
    this.files = new Map();
    this.loadedAt = performance.now();
    try {
      // Editors keep their locks and drafts under names that start with a dot.
      const names = readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name));
      for (const path of names.sort().map((name) => join(folder, name))) {
        const stamp = stampOf(path);
        const known = before.get(path);
        if (this.files.size === MAX_FILES) throw new Error(`only the first ${MAX_FILES} files are read`);
        this.files.set(path, known?.stamp === stamp ? known : { stamp, content: load(path, this.bundled) });
      }
    } catch (error) {
      const content = { agent: '', path: folder, reason: messageOf(error) };
      if (errnoOf(error) !== 'ENOENT') this.files.set(folder, { stamp: '', content });
    }
  }
}
