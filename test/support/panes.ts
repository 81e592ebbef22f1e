import { expect } from 'vitest';
import type { Rect } from '../../src/base/geometry.ts';
import { appearance, cellOf, feed } from './cells.ts';
import { createEmulator, type HostTerminal } from './host-terminal.ts';
import type { Sandbox } from './sandbox.ts';

export interface ShownPane {
  surface_id: string;
  focused: boolean;
  /** Its program's cells, on the host. */
  rect: Rect;
}

/** The panes of the current workspace, placed as on the host that gives the window its size. */
export async function panesOn(box: Sandbox, host: HostTerminal): Promise<ShownPane[]> {
  const { panes, container_frame: area } = await box.call('pane.list', {});
  const zoomed = panes.filter(({ frame }) => frame.width === area.width && frame.height === area.height);
  return (zoomed.length > 0 ? zoomed : panes).map(({ selected_surface_id, focused, frame, columns, rows }) => ({
    surface_id: selected_surface_id,
    focused,
    rect: {
      x: host.emulator.cols - area.width + frame.x,
      y: frame.y + frame.height - rows,
      width: columns,
      height: rows,
    },
  }));
}

export async function paneOn(box: Sandbox, host: HostTerminal, index = 0): Promise<ShownPane> {
  await expect.poll(async () => (await panesOn(box, host)).length).toBeGreaterThan(index);
  return (await panesOn(box, host))[index] as ShownPane;
}

async function firstDifference(box: Sandbox, host: HostTerminal): Promise<string | undefined> {
  for (const { surface_id, rect } of await panesOn(box, host)) {
    const { text } = await box.call('surface.capture', { surface_id, escapes: true });
    if (rect.x < 0 || rect.y + rect.height > host.emulator.rows) return 'the window is larger than the host';
    const server = createEmulator(rect.width, rect.height);
    feed(server, text.slice(0, -1).replaceAll('\n', '\r\n'));
    for (let y = 0; y < rect.height; y++) {
      for (let x = 0; x < rect.width; x++) {
        const [wanted, shown] = [cellOf(server, x, y), cellOf(host.emulator, rect.x + x, rect.y + y)];
        // A capture leaves out the blanks at the end of a row, and so their background.
        const isLeftOut = !server.buffer.active.getLine(y)?.getCell(x)?.getChars() && shown.glyph === wanted.glyph;
        if (isLeftOut || appearance(wanted) === appearance(shown)) continue;
        return `at ${rect.x + x},${rect.y + y} the server has "${appearance(wanted)}" and the host "${appearance(shown)}":\n${host.screen}\n${JSON.stringify(text)}`;
      }
    }
  }
  return undefined;
}

/** Waits until the host shows each pane as the server has it, cell for cell and in the same style. */
export async function expectInStep(box: Sandbox, host: HostTerminal): Promise<void> {
  await expect.poll(() => firstDifference(box, host)).toBeUndefined();
}
