import { cleanText } from '../../../agents/kit/clean-text.ts';
import { MAX_REPORT_LENGTH } from '../../../protocol/request-limits.ts';
import { type Selection, selectedText } from '../../../vt/selection.ts';
import { copyText } from '../../core/actions/clipboard.ts';
import type { App } from '../../core/app.ts';
import type { HistoryView } from './history-view.ts';
import type { PagedText } from './paged-text.ts';

/** The start of an agent's message is looked for this far above a selection. */
const LINES_BEFORE = 500;
/** Far more than any reply, and few enough to clean without a pause. */
const MAX_LINES = 10_000;

async function lastReply(app: App, surfaceId: string): Promise<string | undefined> {
  const { agents } = await app.call('agent.list', {});
  return agents.find(({ surface_id }) => surface_id === surfaceId)?.last_reply ?? undefined;
}

function textOf(text: PagedText, selection: Selection): string {
  const { start, end } = selection;
  const lines = Array.from(
    { length: Math.min(end.line, text.outline.lastId) + 1 - start.line },
    (_, at) => start.line + at,
  );
  return lines.map((line) => selectedText(selection, line, text.packed(line))).join('');
}

/** All that comes before a selection, with the spaces that lead up to it. */
function textBefore(text: PagedText, { start, block }: Selection): string {
  if (block) return '';
  const from = { line: Math.max(text.outline.firstId, start.line - LINES_BEFORE), cell: 0 };
  const above = textOf(text, { start: from, end: { line: start.line, cell: 0 } });
  return above + text.cells(start.line).glyphs.slice(0, start.cell).join('');
}

/** Copies the selection as the agent wrote it, not as it drew it, and leaves copy mode. */
export function copyClean(view: HistoryView): Promise<void> {
  const { app, port } = view;
  const { text } = port;
  return app.holdInput(async () => {
    const selection = await text.read(() => port.selection);
    if (!selection) return app.notices.show('Nothing is selected');
    if (selection.end.line - selection.start.line > MAX_LINES)
      return app.notices.show(`A clean copy takes at most ${MAX_LINES.toLocaleString('en')} lines`, 'error');
    const [before, selected] = await text.read(() => [textBefore(text, selection), textOf(text, selection)] as const);
    const clean = cleanText(selected, { cols: text.cols, before, source: await lastReply(app, view.surfaceId) });
    if (clean) await copyText(app, clean);
    view.close();
  });
}

/** False if there is none. */
export function copyReply(app: App, surfaceId: string): Promise<boolean> {
  return app.holdInput(async () => {
    const reply = await lastReply(app, surfaceId);
    if (reply) await copyText(app, reply);
    else app.notices.show('No agent has replied in this tab');
    // One less if the cut fell inside a character.
    if (reply && reply.length >= MAX_REPORT_LENGTH - 1)
      app.notices.show('The reply is too long. Only its start was copied', 'error');
    return !!reply;
  });
}
