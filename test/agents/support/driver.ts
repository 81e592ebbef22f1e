import type { Reply } from './protocols.ts';

/** Keys are named as in `programa send-keys`. Those in one text come at once. One that starts with a slash is typed and entered. */
export type Keys = string[];

export interface Setting {
  /** Of the mock model. */
  url: string;
  /** The folder that the agent will start in. */
  repo: string;
  /** The agent is to be told that this folder is trusted. */
  isTrusted: boolean;
  /** Writes a file below HOME. Anything but a text is written as JSON. */
  write(path: string, content: string | object): void;
}

/** How to run one real agent offline, and how a person works its dialogs. What an agent does not have is left out. */
export interface Driver {
  id: string;
  npm: { name: string; version: string; bin: string };
  /** Writes its settings, with `programa-mcp` among its servers, and returns its variables. */
  setUp(setting: Setting): Record<string, string>;
  /** Options that a resume must repeat. */
  flags: string;
  /** No wrapper can pass it our hooks. */
  needsInstall?: boolean;
  /** Accepts its dialog about the folder. */
  trust?: Keys;
  /** The model's call of its shell tool. */
  shell(command: string): Reply;
  permission?: { allow: Keys; deny: Keys; goesOnAfterDenial?: boolean };
  question?: { call: Reply; answer: Keys; before?: Keys; after?: Keys };
  interrupt: Keys;
  /** After an interrupt it puts the prompt back into its input box. */
  restoresPrompt?: boolean;
  /** By name: the keys that open it, some words of it, and the keys that close it if Escape does not. */
  menus: Record<string, [open: Keys, shows: string | RegExp, close?: Keys]>;
  /** HTTP errors after which it gives up soon. */
  errors: number[];
  /** The model's call of one of our MCP tools. */
  mcp?(tool: string, input: object): Reply;
  asksBeforeMcp?: boolean;
}

export const QUESTION = {
  question: 'Which colour?',
  header: 'Colour',
  options: [
    { label: 'Red', description: 'Warm' },
    { label: 'Blue', description: 'Cool' },
  ],
};

export const KEY = 'made-up-key-for-the-mock-model';
