import type { ReactNode } from 'react';
import type { Size } from '../../../base/geometry.ts';
import type { PaneView } from '../../../protocol/client-events.ts';
import { announceCopy } from '../../core/actions/clipboard.ts';
import { Label } from '../../core/components/label.tsx';
import { openPicker, type PickerItem } from '../../core/components/picker.tsx';
import type { HistoryViews } from './history-views.ts';

interface BufferItem extends PickerItem {
  name: string;
  preview: string;
}

/** Pastes a buffer, by default the newest, and shows the live screen, where it lands. */
export function pasteBuffer(history: HistoryViews, pane: PaneView, name?: string): Promise<unknown> {
  const { app } = history;
  history.of(pane)?.close();
  app.paneInput.flush();
  return app.call('buffer.paste', { surface_id: pane.selectedTabId, name });
}

function preview(item: BufferItem, { width, height }: Size): ReactNode {
  const rows = item.preview.split(/\r?\n/).flatMap((line) => line.match(new RegExp(`.{1,${width}}`, 'gsu')) ?? [' ']);
  return [...rows.slice(0, height).entries()].map(([y, row]) => <Label key={y}>{row}</Label>);
}

export async function chooseBuffer(history: HistoryViews): Promise<void> {
  const { app } = history;
  const { buffers } = await app.call('buffer.list', {});
  const items = buffers.map(
    ({ name, automatic, preview }): BufferItem => ({
      name,
      preview,
      label: preview.trim().replace(/\s+/g, ' '),
      hint: automatic ? undefined : name,
      keywords: name,
      run: () => pasteBuffer(history, app.session.focusedPane, name),
    }),
  );
  const copy = async ({ name }: BufferItem): Promise<void> =>
    announceCopy(app, (await app.call('buffer.get', { name })).text);
  const remove = async ({ name }: BufferItem): Promise<void> => {
    await app.call('buffer.delete', { name });
    await chooseBuffer(history);
  };
  openPicker(app, {
    title: 'Paste buffers',
    placeholder: 'Type to filter',
    verb: 'paste',
    empty: 'Nothing has been copied yet',
    items,
    preview,
    keys: [
      { key: 'C-o', label: 'to clipboard', run: copy },
      { key: 'C-x', label: 'delete', run: remove },
    ],
  });
}
