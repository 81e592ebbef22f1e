/** In the order that the help shows them. */
export const ACTION_GROUPS = [
  'Panes',
  'Tabs',
  'Workspaces',
  'Agents',
  'Copy',
  'Sessions',
  'General',
  'tmux commands',
] as const;

/** Something that a person can ask for. One table of these feeds the keys, the menus, the palette and the help. */
export interface ActionOn<App> {
  /** `subject.verb`. It is public: `shortcuts.bindings` names it. */
  id: string;
  title: string;
  group: (typeof ACTION_GROUPS)[number];
  /** Its default keys after the prefix, in tmux's notation. To show its key, ask `app.keyboard.hintFor`. */
  keys: string[];
  /** Its key works again for a moment, without the prefix. */
  repeats?: boolean;
  /** Other words that find it in the palette. */
  keywords?: string;
  /** Actions with the same one share a line of the help, under this title. */
  series?: string;
  /** Left out of the palette, which offers the same in another way. */
  unlisted?: boolean;
  /** Asked as the palette opens, which leaves it out on false. */
  isOffered?(app: App): Promise<boolean>;
  /** Why it cannot be done now. Menus and the palette dim it, and its key shows the reason. */
  unavailable?(app: App): string | undefined;
  run(app: App): unknown;
}
