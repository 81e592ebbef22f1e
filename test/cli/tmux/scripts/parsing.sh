## aliases, prefixes and unknown commands
tmux new-s -d -s work \; list-s -F '#S'
tmux frobnicate
tmux kill-s
tmux list-commands new-pane-x >/dev/null
tmux lscm -F '#{command_list_name} #{command_list_alias}' kill-pane

## flags cluster, take attached values, and end at the first operand
tmux new -dPsmain -nfirst '-F#S/#W'
tmux display -p -- -x
tmux display -p a -t b
tmux kill-pane -Z
newer tmux kill-pane -t
tmux rename-window

## semicolons
tmux new -d -s 'work;' display -p one \; display -p 'two\;' \; display -p 'a;b'
tmux display -p before \; kill-window -t nope \; display -p after
tmux display -p before \; nope

## window targets
tmux new -d -s work -n edit \; neww -n logs \; neww -t 7 -n shell \; selectw -t logs
for target in work:0 :7 work:sh 'work:l*' :+ :- :+2 :^ ':$' ':!' '@3' work:=edit ':{end}'; do
  set -- "$@" display -p -t "$target" "$target #I" \;
done
tmux "$@"
tmux selectw -t work:3
tmux selectw -t nope:0
tmux selectw -t @9

## pane targets
tmux new -d -s work \; splitw -h \; splitw -v
for target in .0 work:0.1 %2 .+ .- '{last}' '{left}' '{top-right}' '{bottom-right}' 1 '@1.2' :0.left '{up-of}' '{left-of}'; do
  set -- "$@" display -p -t "$target" "$target #P" \;
done
tmux "$@"
tmux selectp -t .5
tmux selectp -t %9
tmux send -t nope x

## display-message goes on without its target
tmux new -d -s work
tmux display -p -t nope: '[#S] [#{pane_id}]'

## a file of commands
cat >conf <<'END'
# A comment
set -g @plain word # another
set -g @quoted "two \"words\"\tand a tab" ; set -g @single 'no $HOME \n'
set -g @joined one\
two
NAME=value
set -g @variable "$NAME-${NAME}"
set -g @home ~/x
%if #{==:#{@plain},never}
set -g @branch first
%elif 1
set -g @branch second
%else
set -g @branch third
%endif
if -F 1 {
  set -g @braces "a } b"
  set -ga @braces '!'
}
END
tmux new -d -s work \; source-file conf
for name in plain quoted single joined variable home branch braces; do set -- "$@" show -gv "@$name" \;; done
tmux "$@" showenv -g NAME

## a failure in a file ends only its line
printf 'set -g @a 1\nkill-window -t nope ; set -g @b 1\nset -g @c 1\n' >conf
tmux new -d -s work
tmux source conf
tmux display -p '#{@a},#{@b},#{@c}'
tmux source -q missing
echo 'set -g @d piped' | tmux source -
tmux show -gv @d
