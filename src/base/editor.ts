/** As with git, the variable is a shell command and may have flags. The path and the line are only ever arguments. */
const SCRIPT = String.raw`editor=$VISUAL; [ -n "$editor" ] || editor=$EDITOR; [ -n "$editor" ] || editor=vi
[ $# -eq 1 ] || case "/$editor " in
  */code\ * | */code-insiders\ * | */codium\ * | */cursor\ * | */windsurf\ *) set -- --goto "$1:$2" ;;
  */hx\ * | */helix\ * | */subl\ * | */zed\ *) set -- "$1:$2" ;;
  */idea\ * | */kate\ * | */mate\ *) set -- --line "$2" "$1" ;;
  *) set -- "+$2" "$1" ;;
esac
eval "$editor \"\$@\"" || { printf '\nThe editor failed. Set EDITOR to choose one. Enter closes this. '; read -r _; }`;

/** Runs the person's editor on an absolute path. A failure stays on the screen until it has been read. */
export function editorArgv(path: string, line?: number): string[] {
  return ['/bin/sh', '-c', SCRIPT, 'editor', path, ...(line ? [String(line)] : [])];
}

/** This process's choice of editor, which is newer than the server's. */
export function editorVariables(): Record<string, string> | undefined {
  const { VISUAL = '', EDITOR = '' } = process.env;
  return VISUAL || EDITOR ? { VISUAL, EDITOR } : undefined;
}
