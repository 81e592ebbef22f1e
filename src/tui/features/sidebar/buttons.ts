import type { App, StatusButton } from '../../core/app.ts';
import { alarm } from '../../core/components/agent-look.ts';
import { actionHit, button, type Hover } from '../../core/components/span-line.tsx';
import { type Span, widthOf } from '../../core/components/spans.ts';
import type { Theme } from '../../core/theme.ts';

/* The buttons that the sidebar and the bar both have. */

export const buttonsAt = (app: App, place: 'header' | 'footer' | 'bar'): StatusButton[] =>
  app.features.flatMap((feature) => feature.button?.(app, place) ?? []).sort((a, b) => a.order - b.order);

/** Each has the longest form that there is room for, or else its shortest. */
export function buttonSpans(app: App, buttons: StatusButton[], room: number, hover: Hover, theme: Theme): Span[] {
  const choices = buttons.map(({ actionId, forms, color, bold, isAlarm }) =>
    forms.map((text): Span[] => {
      const hit = actionHit(app, actionId);
      if (!text) return [];
      return [isAlarm ? { ...alarm(text, theme), hit } : { ...button(text, hit, hover, theme, color), bold }];
    }),
  );
  const chosen = choices.map((forms) => forms.at(-1) ?? []);
  for (const [index, forms] of [...choices.entries()].reverse()) {
    const fitting = forms.find((form) => widthOf(chosen.with(index, form).flat()) <= room);
    if (fitting) chosen[index] = fitting;
  }
  return chosen.flat();
}

/** `keys` opens the help, like `C-b ?`. */
export const helpButton = (app: App, keys: string, hover: Hover, theme: Theme): Span =>
  button(keys ? `${keys} keys` : 'keys', actionHit(app, 'help.keys'), hover, theme);

export function windowButton(app: App, name: string): Span {
  // A bare number would read as a workspace's.
  return {
    text: /^\d+$/.test(name) ? ` session ${name}` : ` ${name}`,
    bold: true,
    hit: actionHit(app, 'session.choose'),
  };
}
