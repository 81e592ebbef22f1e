import { abbreviateHome } from '../../../base/paths.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { commandLines, type Untrusted } from '../../../protocol/tasks.ts';
import type { App } from '../app.ts';
import { cellsOf, wrapWords } from '../cells/lines.ts';
import { confirm } from './confirm.tsx';

const WIDTH = 76;
/** What the dialog takes around its details: border, padding, a question of two rows, and buttons. */
const FRAME = { width: 6, height: 8 };

/** False if the person declines, or if the screen is too small to show them every character. */
function ask(app: App, { repo, commands }: Untrusted): Promise<boolean> {
  const { host, server } = app.session;
  const file = `${abbreviateHome(repo, server.remote?.home)}/programa.json`;
  const lines = [`${file} asks to run these, as you:`, '', ...commandLines(commands)];
  const width = Math.max(1, Math.min(WIDTH, host.size.width) - FRAME.width);
  const rows = lines.flatMap((line) => wrapWords(cellsOf(line), width)).map(({ glyphs }) => glyphs.join(''));
  if (rows.length + FRAME.height > host.size.height) return Promise.resolve(false);
  return new Promise((resolve) => {
    const options = { width: WIDTH, verb: 'Trust', detail: rows.join('\n'), dimsBelow: true };
    // It closes before it says yes.
    confirm(app, 'Trust this repository?', () => resolve(true), options).onClose = () =>
      queueMicrotask(() => resolve(false));
  });
}

/** If the call needs commands that are not trusted yet, the person is shown them, and on a yes it is made again. */
export async function askingForTrust<Result>(app: App, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    const data = hasCode(error, 'untrusted') && error.data?.commands ? (error.data as Untrusted) : undefined;
    if (!data || !(await ask(app, data))) throw error;
    await app.call('task.trust', data);
    return call();
  }
}
