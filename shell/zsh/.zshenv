# zsh reads this because ZDOTDIR points here. With that put back, it goes on to read the user's files by itself.

if [[ -n ${PROGRAMA_ZDOTDIR+set} ]]; then
  ZDOTDIR=$PROGRAMA_ZDOTDIR
  builtin unset PROGRAMA_ZDOTDIR
else
  builtin unset ZDOTDIR
fi

# Before the user's file, whose aliases and options could change how the functions are read.
if [[ -o interactive ]]; then
  builtin source ${${(%):-%x}:h}/integration.zsh
fi

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then
  builtin source "${ZDOTDIR-$HOME}/.zshenv"
fi
