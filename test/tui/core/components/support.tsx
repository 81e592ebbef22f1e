import { render } from 'ink-testing-library';
import { onTestFinished } from 'vitest';
import { AppContext, RoomContext } from '../../../../src/tui/core/app.ts';
import { flushSync } from '../../../../src/tui/core/ink/internals.ts';
import { KeyHandlers } from '../../../../src/tui/core/ink/keys.ts';

/** Draws a component as a popup would be, and gives it keys by name. */
export function show(content, room = { width: 60, height: 24 }) {
  const handlers = new Set();
  const { lastFrame, unmount } = render(
    <AppContext value={{ features: [], attempt: (work) => work() }}>
      <RoomContext value={room}>
        <KeyHandlers value={handlers}>{content}</KeyHandlers>
      </RoomContext>
    </AppContext>,
  );
  onTestFinished(unmount);
  const press = (...names) => {
    for (const name of names) {
      const key = { name, text: [...name].length === 1 ? name : undefined };
      flushSync(() => [...handlers].some((handler) => handler(key)));
    }
  };
  return { press, text: () => lastFrame().replace(/\x1b\[[\d;]*m/g, '') };
}
