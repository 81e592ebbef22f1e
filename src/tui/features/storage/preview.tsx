import { counted } from '../../../base/wording/counted.ts';
import { sizeOf, sizeText } from '../../../base/wording/sizes.ts';
import type { App } from '../../core/app.ts';
import { Confirm } from '../../core/components/confirm.tsx';
import { type Item, isCache, nameOf, reclaimedBy } from './rows.ts';

/** What the frame, the question and the buttons take. */
const OTHER_ROWS = 12;

function linesOf(item: Item): string[] {
  const ignored = isCache(item) ? [] : item.ignored_files;
  const losses = [
    ...(item.blocker === 'external' ? [item.reason] : []),
    ...(ignored.length > 0 ? [`kept for seven days: ${ignored.join(', ')}`] : []),
  ];
  return [`${sizeOf(item).padStart(7)}  ${nameOf(item)}`, ...losses.map((loss) => `${' '.repeat(9)}! ${loss}`)];
}

/** As many as the screen can name, and at least one. */
function fitting(items: Item[], height: number): Item[] {
  let rows = OTHER_ROWS;
  return items.filter((item, index) => {
    rows += linesOf(item).length;
    return index === 0 || rows <= height;
  });
}

/** Asks before a clean. `onYes` gets only the items that were shown. */
export function openPreview(app: App, items: Item[], onYes: (shown: Item[]) => void): void {
  app.popups.open({
    width: 60,
    dimsBelow: true,
    content: (close, screen) => {
      const shown = fitting(items, screen.height);
      const areCaches = shown.some(isCache);
      const left = items.length - shown.length;
      const detail = [
        ...['', ...shown.flatMap(linesOf), ''],
        areCaches ? 'Tools fill their caches again as they need to.' : 'Branches and commits stay.',
        ...(left > 0 ? [`${left} more can be cleaned after these.`] : []),
      ];
      const what = counted(shown.length, areCaches ? 'cache' : 'worktree');
      const question = `Clean ${what}, and reclaim ${sizeText(reclaimedBy(shown))}?`;
      return (
        <Confirm question={question} detail={detail.join('\n')} verb="Clean" onYes={() => onYes(shown)} close={close} />
      );
    },
  });
}
