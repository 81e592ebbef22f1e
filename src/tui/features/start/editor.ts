import { editorArgv } from '../../../base/editor.ts';
import { hasCode } from '../../../protocol/errors.ts';
import { editorOf } from '../../core/actions/general.ts';
import type { App } from '../../core/app.ts';

/** The editor runs where the server does, which may be another machine, so the text comes back in a paste buffer. */
const SCRIPT = `
  folder=$1 buffer=$2
  mkdir -m 700 "$folder" || exit
  trap 'rm -r "$folder"' EXIT
  trap 'exit 129' HUP
  printf '%s\\n' "$3" >"$folder/prompt.md"
  shift 3
  "$@" && echo >>"$folder/prompt.md" &&
    "$PROGRAMA_BUNDLED_CLI_PATH" tmux load-buffer -b "$buffer" - <"$folder/prompt.md"`;

/** The text as the person's editor leaves it. Undefined if that fails, or is closed. */
export async function inEditor(app: App, text: string): Promise<string | undefined> {
  const name = `programa-prompt-${crypto.randomUUID()}`;
  const folder = `/tmp/${name}`;
  await app.session.server.call('popup.open', {
    workspace_id: app.workspace.id,
    argv: ['/bin/sh', '-c', SCRIPT, 'prompt', folder, name, text, ...editorArgv(`${folder}/prompt.md`)],
    env: editorOf(app),
    title: 'Prompt',
    remain: 'on_failure',
  });
  try {
    const edited = await app.call('buffer.get', { name });
    await app.call('buffer.delete', { name });
    return edited.text.trimEnd();
  } catch (error) {
    if (hasCode(error, 'not_found')) return undefined;
    throw error;
  }
}
