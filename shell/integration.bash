# bash 3.2 and later reads this in place of ~/.bashrc. It loads the user's files, then adds prompt marks (OSC 133)
# and reports the directory (OSC 7).

if [[ -n ${PROGRAMA_BASH_LOGIN-} ]]; then
  # A real login shell would ignore --rcfile, so its files are read here, in its order.
  unset PROGRAMA_BASH_LOGIN
  if [[ -r /etc/profile ]]; then . /etc/profile; fi
  if [[ -r ~/.bash_profile ]]; then . ~/.bash_profile
  elif [[ -r ~/.bash_login ]]; then . ~/.bash_login
  elif [[ -r ~/.profile ]]; then . ~/.profile
  fi
elif [[ -r ~/.bashrc ]]; then
  . ~/.bashrc
fi

__programa_ended=
__programa_at_prompt=

__programa_wrappers=("${BASH_SOURCE[0]%/*/*}"/dist/wrappers/*)

# Puts a folder first in PATH if another has a program of that name before it.
__programa_prefer() {
  local rest=${PATH-}: folder
  while [[ -n $rest ]]; do
    folder=${rest%%:*} rest=${rest#*:}
    [[ -f $folder/$1 && -x $folder/$1 ]] || continue
    if [[ $folder != "$2" ]]; then
      rest=:$PATH:
      rest=${rest//":$2:"/:}
      PATH=$2${rest%:}
    fi
    break
  done
}

# Our wrappers for agents and `tmux` come before the real ones, wherever the user's files or a version manager have put those.
__programa_wrap() {
  local wrapper
  for wrapper in "${__programa_wrappers[@]}"; do __programa_prefer "${wrapper##*/}" "$wrapper"; done
  [[ -z ${PROGRAMA_TMUX_SHIM-} ]] || __programa_prefer tmux "$PROGRAMA_TMUX_SHIM"
}

# First of the prompt commands, so that what the others print is not taken for the command's output.
# Standard error is closed to both hooks, or `set -x` would trace them at each prompt.
__programa_first() {
  local code=$?
  builtin printf '\033]133;D;%s\007' "$code" >/dev/tty
  __programa_ended=1
  return "$code"
} 2>/dev/null

# Last of them, because the others may build a new prompt each time.
__programa_last() {
  local code=$? start='\[\e]133;A\a\]' end='\[\e]133;B\a\]' directory=${PWD-}
  [[ -n $__programa_ended ]] || builtin printf '\033]133;D;%s\007' "$code" >/dev/tty
  __programa_ended=
  directory=${directory//\%/%25}
  builtin printf '\033]7;file://%s%s\007' "${HOSTNAME-}" "${directory//[[:cntrl:]]/%00}" >/dev/tty

  PS1=${PS1-}
  PS1=${PS1//"$start"/}
  PS1=${PS1//"$end"/}
  if __programa_is_exported_ps1; then
    # Child shells inherit this prompt, so it stays as it is.
    builtin printf '\033]133;A\007' >/dev/tty
  else
    PS1=$start$PS1$end
  fi
  __programa_wrap
  __programa_install
  __programa_at_prompt=1
  # In case of `set -a`.
  builtin export -n __programa_wrappers __programa_ended __programa_at_prompt
  return "$code"
} 2>/dev/null

# Puts the two around the user's prompt commands, again whenever something has changed those.
__programa_place_hooks() {
  local first=$'__programa_first\n' last=$'\n__programa_last' entry entries
  if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    # As an element of its own, the last one survives a plain assignment to PROMPT_COMMAND.
    entries=()
    for entry in ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"}; do
      [[ $entry == __programa_last ]] || entries+=("${entry//"$first"/}")
    done
    entries[0]=$first${entries[0]:-:}
    PROMPT_COMMAND=("${entries[@]}" __programa_last)
  else
    entry=${PROMPT_COMMAND:-:}
    entry=${entry//"$first"/}
    PROMPT_COMMAND=$first${entry//"$last"/}$last
  fi
  builtin export -n PROMPT_COMMAND
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
  __programa_is_exported_ps1() { [[ ${PS1@a} == *x* ]]; }

  __programa_install() {
    local mark='\e]133;C\a'
    __programa_place_hooks
    [[ ${PS0-} == *"$mark"* ]] || PS0=${PS0-}$mark
    builtin export -n PS0
  }
else
  __programa_is_exported_ps1() { [[ $(builtin declare -p PS1) == 'declare -x'* ]]; }
  __programa_install() { __programa_place_hooks; }

  # There is no PS0 yet. The DEBUG trap stands in for it; its argument keeps $_ as it was.
  __programa_debug() {
    local code=$?
    if [[ -n $__programa_at_prompt && -z ${COMP_LINE-}${READLINE_POINT-} ]]; then
      __programa_at_prompt=
      [[ $BASH_COMMAND == __programa_first ]] || builtin printf '\033]133;C\007' >/dev/tty
    fi
    # With extdebug, any other status would skip the command.
    builtin shopt -q extdebug || return "$code"
  }
  __programa_chain_trap() { builtin trap -- "__programa_debug \"\$_\""$'\n'"${3-}" DEBUG; }
  builtin eval "__programa_chain_trap $(builtin trap -p DEBUG)"
  unset -f __programa_chain_trap
fi

__programa_install
# With `set -a`, the user's files would have these handed to child shells.
builtin export -fn __programa_prefer __programa_wrap
builtin export -fn __programa_first __programa_last __programa_place_hooks __programa_install __programa_is_exported_ps1
