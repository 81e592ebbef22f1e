# Runs one command for `programa run`, in bash, zsh or any POSIX shell. The file that loads this has set
# __programa_token, __programa_command and __programa_shown, and calls __programa_end after it.

__programa_end() {
  set -- "${1:-$?}"
  [ -n "${__programa_token-}" ] || return "$1"
  \printf '\033]133;R;%s;end;%s\007' "$__programa_token" "$1" >/dev/tty
  unset __programa_token __programa_command __programa_shown __programa_hook
  if [ -n "${BASH_VERSION-}" ]; then
    PROMPT_COMMAND=${PROMPT_COMMAND-}
    PROMPT_COMMAND=${PROMPT_COMMAND/'${__programa_hook-}'$'\n'/}
    [ -n "${PROMPT_COMMAND[*]}" ] || unset PROMPT_COMMAND
  elif [ -n "${ZSH_VERSION-}" ]; then
    case ${functions[kill]-} in *__programa_kill*) unfunction kill ;; esac
  else
    trap - INT
  fi
  return "$1"
}

# The first mark takes the cursor back to the line that was typed, so that the command can replace it.
__programa_start() {
  \printf '\033]133;R;%s;echo\007\033[J%s\n\033]133;R;%s;start\007' \
    "$__programa_token" "$__programa_shown" "$__programa_token" >/dev/tty
}

# A pager would wait for keys that the caller cannot press, so there is none for the length of the command.
# Ctrl-C abandons this file, so each shell needs its own way to reach the end.
if [ -n "${ZSH_VERSION-}" ]; then
  {
    \print -rs -- "$__programa_command"
    # zsh gives job numbers to this file and to `eval`, and `kill -9 %1` would end the shell itself.
    \eval '__programa_kill() {
      emulate -L zsh
      local job
      for job in ${(M)@:#%<->}; do
        (( $+jobstates[${job#%}] )) || { print -ru2 -- "kill: $job: no such job"; return 1 }
      done
      builtin kill "$@"
    }
    (( ${+functions[kill]} )) || functions[kill]="__programa_kill \"\$@\""'
    __programa_start
  } 2>/dev/null
  PAGER=cat GIT_PAGER=cat \eval 'export PAGER GIT_PAGER
    { \eval "$__programa_command" } always { { __programa_end } 2>/dev/null }'
elif [ -n "${BASH_VERSION-}" ]; then
  {
    # The typed line makes way for the command in the history too.
    __programa_hook=$(HISTTIMEFORMAT='' \history 1)
    if [[ $__programa_hook == *"/run-${__programa_token:0:8}"* ]]; then
      \history -d $((${__programa_hook%% . *}))
    fi
    \history -s -- "$__programa_command"
    # By way of a variable, which means nothing to a child shell that inherits PROMPT_COMMAND.
    __programa_hook=__programa_end
    PROMPT_COMMAND='${__programa_hook-}'$'\n'${PROMPT_COMMAND-}
    __programa_start
  } 2>/dev/null
  PAGER=cat GIT_PAGER=cat \eval -- "$__programa_command"
else
  {
    trap '__programa_end 130; kill -INT $$' INT
    __programa_start
  } 2>/dev/null
  # With `command`, a syntax error is only a failure.
  PAGER=cat GIT_PAGER=cat command eval "$__programa_command"
fi
