import type { OptionScope } from '../../../../protocol/tmux/options.ts';
import { keyName } from '../../../core/settings/keys.ts';
import { namedViewOf, tmuxData, tmuxGlobals } from '../../../model/tmux.ts';
import type { Place } from '../tree.ts';
import type { TmuxServer } from './server.ts';

const MAX_NAME_LENGTH = 1024;
const MAX_VALUE_LENGTH = 127 * 1024;

function checked(name: string, value: string): string {
  if (name.length > MAX_NAME_LENGTH) throw new Error(`the name of an option has at most ${MAX_NAME_LENGTH} characters`);
  if (value.length > MAX_VALUE_LENGTH) throw new Error(`the value of ${name} is over 127 KiB`);
  if (value.includes('\0')) throw new Error(`the value of ${name} must not hold a NUL character`);
  if (name !== 'prefix' && name !== 'prefix2') return value;
  try {
    return /^none$/i.test(value) ? 'None' : keyName(value);
  } catch {
    throw new Error(`bad key: ${value}`);
  }
}

/** Sets options, or unsets them with null. Without a place they are the global ones. */
export function storeOptions(
  { core, events }: TmuxServer,
  { scope, place }: { scope: OptionScope; place?: Place },
  values: Record<string, string | null>,
): void {
  if (core.phase !== 'serving') throw new Error('the server is stopping or restarting');
  const changes = Object.keys(values).map((name) => [name, values[name] && checked(name, values[name])] as const);
  let options = tmuxGlobals(core.state).options[scope === 'pane' ? 'window' : scope];
  if (place && scope !== 'server') {
    const { window, workspace, surface } = core.find.surface({ surface_id: place.surface.id });
    const data = tmuxData(
      { session: namedViewOf(window, place.session.id) ?? window, window: workspace, pane: surface }[scope],
    );
    options = data.options ??= {};
    // That option is whether the workspace has a title of its own.
    const renames = values['automatic-rename'];
    if (renames !== undefined) workspace.customTitle = renames === 'off' ? place.window.title : null;
  }
  for (const [name, value] of changes) {
    if (typeof value === 'string') options[name] = value;
    else delete options[name];
  }
  // Plugins set their own options by the hundred, and nothing in the model follows those.
  if (changes.every(([name]) => name.startsWith('@'))) core.publish();
  else {
    core.settle();
    events.emit('configured');
  }
}
