import type { Adapter } from './report.ts';
import type { Conversation } from './screen.ts';

/** All that programa knows of one coding agent. */
export interface Agent<Id extends string = string> {
  id: Id;
  /** The name of its program. */
  command: string;
  /** How its process is recognised, and how its input box and dialogs look. */
  manifest: { agent: string; display_name: string };
  logo?: Logo;
  /** The arguments that give it a first prompt. One that starts with a dash must not become an option. */
  start(prompt: string): string[];
  /** The whole command that picks a session up again. */
  resume(id: string): string[];
  /** The options that a resumed session is given again. */
  keeps?: KeptOptions;
  /** What it sets for its own children. A server that was started from there must not hand these on to panes. */
  variables?: string[];
  /** An argument of the background process that it shares among terminals. Hooks that run there speak for no pane. */
  daemon?: string;
  conversation?: Conversation;
  hooks?: Hooks;
  wrapper?: Wrapper;
}

export interface Logo {
  /** A glyph that DejaVu Sans Mono has, and its ASCII form. */
  glyphs: [string, string];
  /** For a dark theme, a light one, and a terminal with 16 colours. */
  colors: [string, string, string];
}

/** Names with spaces between them. Whatever is not listed is dropped, so a prompt or a key is never repeated. */
export interface KeptOptions {
  switches?: string;
  /** These take one value. */
  options?: string;
  /** These take every word up to the next option. */
  lists?: string;
}

export interface Hooks extends Adapter {
  /** No event tells of its permissions and questions, so they are read from the screen. */
  missesDialogs?: boolean;
  /** What a hook prints so that the agent carries on as if it had none. The default is `{}`. */
  reply?(event: string | undefined): string | undefined;
  /** Its folder of settings: the first of these variables that is set, and the path below that. */
  folder: Record<string, string>;
  /** What `integration install` puts into that folder. */
  files(): InstalledFile[];
  /** What the person has to do next, if more than start the agent. */
  afterInstall?: string;
}

/** An item of an event's list in a JSON file of hooks. */
export interface HookEntry {
  event: string;
  command: string;
  entry: object;
  name?: string;
}

/** Its text, or the name of a bundle from `plugins/`. */
export type Content = string | { plugin: string };

export type InstalledFile =
  { path: string; entries: HookEntry[]; needsVersion?: boolean } | { path: string; content: Content };

/** A script of the agent's name, first on a pane's PATH, that adds our hooks to one launch. */
export interface Wrapper {
  /** First arguments with which it starts no session, with spaces between them. */
  subcommands: string;
  /** Lines of `sh` that change the arguments or variables. `$_pg_dir` holds `files`; `is_installed` looks for our hooks. */
  script(): string;
  files?(): Record<string, Content | object>;
  /** Arguments that it adds and that a person might have given, so that a resumed session does not get them twice. */
  adds?: string[];
  /** It passes no hooks. */
  needsInstall?: boolean;
}

export const isDaemonOf = ({ daemon }: Agent, argv: string[]): boolean => !!daemon && argv.includes(daemon);

export function defineAgent<const Id extends string>(agent: Agent<Id>): Agent<Id> & { name: string } {
  return { ...agent, name: agent.manifest.display_name };
}
