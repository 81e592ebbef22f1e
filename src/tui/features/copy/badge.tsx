import { Text } from 'ink';
import type { ReactNode } from 'react';
import stringWidth from 'string-width';
import type { PaneView } from '../../../protocol/client-events.ts';
import { useTheme } from '../../core/app.ts';
import { Hit } from '../../core/ink/hit.tsx';
import { WHEEL_STEP_ROWS } from '../../core/input/pane-mouse.ts';
import { fixedAt, type RegionPlan } from '../../core/regions/plan.ts';
import type { CopyView } from './copy-keys.ts';
import type { HistoryViews } from './history-views.ts';

/** A key and what it does. */
type Hint = [string, string];

/** The most needed first, since a narrow pane drops the last. */
const HINTS: Record<string, Hint[]> = {
  vi: [
    ['q', 'leave'],
    ['Space', 'select'],
    ['? /', 'search'],
    ['[ ]', 'prompts'],
  ],
  emacs: [
    ['q', 'leave'],
    ['C-Space', 'select'],
    ['C-r', 'search'],
    ['[ ]', 'prompts'],
  ],
  viSelection: [
    ['y', 'copy'],
    ['Y', 'clean'],
    ['Esc', 'unselect'],
    ['v', 'block'],
  ],
  emacsSelection: [
    ['M-w', 'copy'],
    ['Y', 'clean'],
    ['C-g', 'unselect'],
    ['R', 'block'],
  ],
  matches: [
    ['q', 'leave'],
    ['n', 'next'],
    ['N', 'previous'],
  ],
  search: [
    ['Enter', 'done'],
    ['Esc', 'cancel'],
  ],
};

/** The share of a pane's width that hints may bring the badge up to. */
const MAX_SHARE = 0.75;

interface BadgeProps {
  view: CopyView;
  /** The mode's name, or the search that is being typed. */
  title: string;
  problem: string;
  hints: Hint[];
  position: string;
}

const padded = (text: string): string => text && ` ${text} `;

function Badge({ view, title, problem, hints, position }: BadgeProps): ReactNode {
  const theme = useTheme();
  return (
    <Hit onClick={() => view.close()} onWheel={(step) => view.scroll(step * WHEEL_STEP_ROWS)}>
      <Text wrap="truncate-start" backgroundColor={theme.raised}>
        <Text inverse bold color={theme.accent}>
          {padded(title)}
        </Text>
        <Text color={theme.danger}>{padded(problem)}</Text>
        {hints.map(([key, does]) => (
          <Text key={key}>
            {` ${key}`}
            <Text color={theme.muted}>{padded(does)}</Text>
          </Text>
        ))}
        <Text inverse={!title} color={theme.accent}>
          {padded(position)}
        </Text>
      </Text>
    </Hit>
  );
}

function wordsOf({ port, search, copyKeys }: CopyView): Pick<BadgeProps, 'title' | 'problem' | 'hints'> {
  const { keys, mark, pattern, isBlock } = port;
  const problem = search.missing?.why ?? '';
  if (!keys) return { title: '', problem, hints: [] };
  if (search.prompt) {
    const { before, after } = search.prompt.line;
    const title = `Search ${search.backward ? 'up' : 'down'}: ${before}_${after}`;
    return { title, problem, hints: HINTS.search as Hint[] };
  }
  const title = `${isBlock ? 'BLOCK' : 'COPY'}${copyKeys.count ? ` ${copyKeys.count}` : ''}`;
  return { title, problem, hints: HINTS[mark ? `${keys}Selection` : pattern ? 'matches' : keys] as Hint[] };
}

function widthOf({ title, problem, hints, position }: BadgeProps): number {
  return stringWidth([title, problem, ...hints.map((hint) => hint.join(' ')), position].map(padded).join(''));
}

/** One row in a pane's top right corner: how far back its view is, and in copy mode the main keys. */
export function historyBadgePlan(history: HistoryViews, pane: PaneView): RegionPlan[] {
  const view = history.of(pane);
  const rect = history.app.session.onHost(pane.content);
  if (!view?.drawing || view.isOverScreen || rect.width * rect.height === 0) return [];
  const { linesBack, historyLines, cursor } = view.drawing;
  const props = { ...wordsOf(view), view, position: `${linesBack}/${historyLines}` };
  while (props.hints.length > 0 && widthOf(props) > rect.width * MAX_SHARE) props.hints = props.hints.slice(0, -1);
  const width = Math.min(rect.width, widthOf(props));
  // It gets out of the cursor's way.
  const y = cursor?.y === 0 ? rect.y + rect.height - 1 : rect.y;
  const place = fixedAt({ x: rect.x + rect.width - width, y, width, height: 1 });
  return [{ key: `history-${pane.id}`, content: <Badge {...props} />, ...place }];
}
