import type { Rect } from '../../../base/geometry.ts';
import type { PanePreview } from '../../../protocol/client-events.ts';
import { plainText } from '../../../vt/packed.ts';
import { areaOf, arrange } from '../../model/arrange.ts';
import { type Spot, type Surface, selectedSurface, surfaceTitle } from '../../model/state.ts';
import type { Core } from '../core.ts';

/** The panes of a spot's workspace, or its surface alone. */
export function previewOf(core: Core, spot: Spot, alone: boolean): PanePreview[] {
  const { workspace } = spot;
  const preview = (surface: Surface, frame: Rect): PanePreview => {
    const rows = core.terminals.get(surface.id)?.vt.picture()?.rows ?? [];
    const used = rows.findLastIndex((row) => plainText(row).trim() !== '') + 1;
    const own = { frame, title: surfaceTitle(surface), focused: surface === spot.surface, rows: rows.slice(0, used) };
    return core.fields.preview.complete(surface, own);
  };
  if (alone || workspace.zoomed) return [preview(spot.surface, { x: 0, y: 0, ...areaOf(spot) })];
  const { frames } = arrange(workspace.layout, areaOf(spot));
  return workspace.panes.map((pane) => preview(selectedSurface(pane), frames.get(pane.id) as Rect));
}
