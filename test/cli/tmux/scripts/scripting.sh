## user options at each level
tmux new -d -s work \; set -g @a global \; set @b 'of session' \; set -w @c window \; set -p @d pane \; set -s @e server
tmux show -g @a \; show @b \; show -wv @c \; show -p \; show -s @e \; display -p '#{@a} #{@b} #{@c} #{@d} #{@e}'
tmux show @a
tmux show -q @a \; set -a @b ', more' \; show -v @b \; set -u @b \; show -qv @b \; set -F @f '#S' \; show @f
tmux set -o @f again

## values are quoted so that they parse back
tmux new -d -s work \; set @a '' \; set @b 'say "hi"' \; set @c 'a"b' \; set @d '#{x}' \; set @e 'back\slash' \; set @f '~' \; show

## known options are checked, inherited and turned over
tmux new -d -s work \; show -gv base-index \; show base-index \; show -A base-index \; set status \; show status \; setw -g monitor-activity yes \; showw -g monitor-act
tmux set -g nope 1
tmux set -gq nope 1 \; show -gq nope
tmux set -g base-index x
tmux set -g status-keys nope
tmux set -g renumber-windows maybe
tmux set -g status-l 1
tmux set -t nope status on
tmux set -g default-shell /nope

## array options
tmux new -d -s work \; set -s user-keys a,b \; set -sa user-keys c \; set -s 'user-keys[7]' d \; set -su 'user-keys[0]' \; show -s user-keys \; show -sv 'user-keys[2]'

## the environment
tmux new -d -s work \; setenv -g SHARED 'a "b"' \; setenv OWN 1 \; setenv -g GONE 1 \; setenv -r GONE \; setenv -gh HIDDEN 1
tmux showenv -g SHARED \; showenv -gs SHARED \; showenv OWN \; showenv GONE \; showenv -gh HIDDEN \; neww 'echo "$SHARED,$OWN,$GONE,$HIDDEN."; cat'
until_shown work:1 '\.'
tmux capturep -p -E 0 \; setenv -u OWN \; showenv OWN
tmux setenv A=B c
tmux setenv NAME

## default-command starts new panes
tmux new -d -s work \; set -g default-command 'echo by default; cat' \; neww
until_shown work:1 'by default'

## if-shell
tmux new -d -s work \; if true 'display -p yes' 'display -p no' \; if 'test #S = other' 'display -p yes' 'display -p no'
tmux if -F '#{pane_active}' 'display -p one ; display -p "t w o"' \; if -F 0 'display -p never'
tmux if -b true 'set -g @later done'
until_format work '#{@later}' done

## run-shell
tmux new -d -s work \; run 'echo #S >ran' \; run -C 'set -g @by "#S"' \; show -gv @by
cat ran
newer tmux run 'echo out; echo err >&2; printf open'
newer tmux run 'exit 3' \; display -p after
tmux run -b 'touch background'
until_true 'test -e background'

## wait-for keeps an early signal, and wakes a waiter
tmux new -d -s work \; wait-for -S early \; wait-for early
(quiet set -g @waits 1 \; wait-for late && echo woken >result) &
until_format work '#{@waits}' 1
test -e result && echo too soon
tmux wait-for -S late
wait
cat result

## wait-for locks
tmux new -d -s work \; wait -L lock
(quiet set -g @waits 1 \; wait -L lock && echo second >>order) &
until_format work '#{@waits}' 1
echo first >>order
tmux wait -U lock
wait
cat order
tmux wait -U lock \; wait -U lock

## copy mode with no client
tmux new -d -s work \; copy-mode \; display -p '#{pane_in_mode} #{pane_mode}' \; send -X cancel \; display -p '#{pane_in_mode}'
tmux send -X cancel
