# Prompt marks (OSC 133) and the directory (OSC 7) for zsh.

# First of the hooks, so that what the others print is not taken for the command's output.
__programa_first() {
  builtin printf '\033]133;D;%s\007' $? >/dev/tty
}

__programa_unmark() {
  PS1=${${PS1-}//$'%{\e]133;'[AB]$'\a%}'}
}

() {
  builtin emulate -L zsh
  typeset -ga __programa_wrappers
  __programa_wrappers=($1/dist/wrappers/*(N))
} "${${(%):-%x}:h:h:h}"

# Puts a folder first in PATH if another has a program of that name before it.
__programa_prefer() {
  local folder
  for folder in $path; do
    [[ -f $folder/$1 && -x $folder/$1 ]] || continue
    [[ $folder == "$2" ]] || path=("$2" "${(@)path:#$2}")
    break
  done
}

# Our wrappers for agents and `tmux` come before the real ones, wherever the user's files or a version manager have put those.
__programa_wrap() {
  local wrapper
  for wrapper in $__programa_wrappers; do __programa_prefer "${wrapper:t}" "$wrapper"; done
  [[ -z ${PROGRAMA_TMUX_SHIM-} ]] || __programa_prefer tmux "$PROGRAMA_TMUX_SHIM"
}

# Last of them, because the others may build a new prompt each time.
__programa_last() {
  local has_percent=$options[prompt_percent]
  builtin emulate -L zsh
  builtin printf '\033]7;file://%s%s\007' "$HOST" "${${PWD//\%/%25}//[[:cntrl:]]/%00}" >/dev/tty
  __programa_wrap
  __programa_unmark
  if [[ $has_percent == on && $precmd_functions[-1] == __programa_last ]]; then
    PS1=$'%{\e]133;A\a%}'$PS1$'%{\e]133;B\a%}'
  else
    builtin printf '\033]133;A\007' >/dev/tty
  fi
  precmd_functions=(__programa_first ${precmd_functions:#__programa_(first|last)} __programa_last)
  preexec_functions=(${preexec_functions:#__programa_preexec} __programa_preexec)
  zshaddhistory_functions=(${zshaddhistory_functions:#__programa_keeps_line} __programa_keeps_line)
}

__programa_preexec() {
  builtin emulate -L zsh
  # Commands, and so child shells, see the prompt as the user set it.
  __programa_unmark
  local line=${${${1[1,8192]//\%/%25}//;/%3B}//$'\n'/%0A}
  builtin printf '\033]133;C;cmdline_url=%s\007' "${line//[[:cntrl:]]/ }" >/dev/tty
}

# `programa run` puts its command in the history, in place of the line that it typed.
__programa_keeps_line() {
  [[ $1 != ' . '*/programa-*/run-* ]]
}

# The user's files may assign precmd_functions, but the scheduler is theirs only to add to. It runs before the hooks.
__programa_install() {
  builtin emulate -L zsh
  precmd_functions=(__programa_first ${precmd_functions:#__programa_(first|last)} __programa_last)
}

__programa_install
if builtin zmodload zsh/sched 2>/dev/null; then
  builtin sched +0 '__programa_install; __programa_last'
fi
