# In ~/.bashrc: eval "$(programa completion bash)"
_programa() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    COMPREPLY+=("$line")
  done < <(programa __complete bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null </dev/null)
  if [[ ${COMPREPLY[0]-} == :paths ]]; then
    COMPREPLY=()
  elif ((${#COMPREPLY[@]} == 0)); then
    # bash 3 has no compopt, and offers paths here too.
    compopt +o default 2>/dev/null
  fi
}
complete -o default -F _programa programa
