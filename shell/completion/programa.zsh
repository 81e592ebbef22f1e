#compdef programa
# In ~/.zshrc, after compinit: eval "$(programa completion zsh)"
# Or save it as _programa in a folder of $fpath.
_programa() {
  local -a found
  found=(${(f)"$(programa __complete zsh "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null </dev/null)"})
  if [[ $found[1] == :paths ]]; then
    compset -P '--[^=]#='
    _files
  else
    _describe -t programa programa found
  fi
}
if [[ $funcstack[1] == _programa ]]; then
  _programa "$@"
else
  (($+functions[compdef])) || { autoload -Uz compinit && compinit -i }
  compdef _programa programa
fi
