import type { Agent, Wrapper } from './agent.ts';
import { CLI_VARIABLE } from './hook-commands.ts';

/** Succeeds if `integration install` has put our hooks into the agent's own files, where they would run twice. */
function installedCheck({ hooks }: Agent): string[] {
  const choices = Object.entries(hooks?.folder ?? {}).reverse();
  return [
    'is_installed() {',
    ...choices.map(([variable, below]) => `  [ -z "\${${variable}-}" ] || _pg_folder=$${variable}/${below}`),
    `  grep -qs ${CLI_VARIABLE} "$_pg_folder/${hooks?.files()[0]?.path}"`,
    '}',
  ];
}

/** The build writes this to `dist/wrappers/<command>/`. */
export function wrapperScript(agent: Agent, { subcommands, script }: Wrapper): string {
  const { command } = agent;
  const mark = `# programa's ${command} wrapper`;
  return `#!/bin/sh
${mark}
#
# Runs the next ${command} on PATH. In a pane, it adds what makes that report to programa, and writes no file.
# Wrappers know each other by the second line of this file. Variables have a prefix so as not to overwrite the user's.

is_wrapper() {
  { IFS= read -r _pg_line && [ "$_pg_line" = '#!/bin/sh' ] && IFS= read -r _pg_line; } 2>/dev/null <"$1" &&
    [ "$_pg_line" = "${mark}" ]
}

# Sets $_pg_real and $_pg_path. Our folders leave the path, since what comes next may be another tool's wrapper, which
# would search it and run this again.
search_path() {
  _pg_real= _pg_path= _pg_rest=$PATH:
  while [ -n "$_pg_rest" ]; do
    _pg_folder=\${_pg_rest%%:*} _pg_rest=\${_pg_rest#*:}
    _pg_file=\${_pg_folder:-.}/${command}
    if [ -f "$_pg_file" ] && [ -x "$_pg_file" ]; then
      if ! is_wrapper "$_pg_file"; then
        _pg_real=\${_pg_real:-$_pg_file}
      elif [ "\${_pg_folder%/dist/wrappers/${command}}" != "$_pg_folder" ]; then
        continue
      fi
    fi
    _pg_path=$_pg_path$_pg_folder:
  done
  _pg_path=\${_pg_path%:}
}

wants_hooks() {
  [ -n "\${PROGRAMA_SURFACE_ID-}" ] && [ -d "$_pg_dir" ] || return 1
  case " \${PROGRAMA_UNWRAPPED-} " in *" ${command} "*) return 1 ;; esac
  case \${1-} in ${subcommands.split(' ').join(' | ')} | -h | --help | --version) return 1 ;; esac
}

${installedCheck(agent).join('\n')}

search_path
if [ -z "$_pg_real" ]; then
  echo "${command}: command not found (only programa's wrapper for it is on PATH)" >&2
  exit 127
fi
PATH=$_pg_path

_pg_dir=\${${CLI_VARIABLE}-}
_pg_dir=\${_pg_dir%/bin/programa}/dist/wrappers/${command}
if wants_hooks "$@"; then
${script()
  .trim()
  .replace(/^ {0,6}/gm, '  ')}
fi
exec "$_pg_real" "$@"
`;
}
