## a person's keys: own tables, a second prefix, the mouse and a menu
tmux new -d -s work cat
quiet set -g assume-paste-time 0 \; set -g mouse on \; set -g prefix2 C-a \; set -g status-right '#(echo job-$((6 * 7)))' \; set -g status-interval 1
quiet bind g switch-client -T mine \; bind -T mine h set -g @log mine \; bind h set -g @log prefix
quiet bind -n MouseDown3Pane set -gF -t = @log 'mouse #D'
quiet bind m menu First f 'set -g @log first' '' Last l 'set -g @log last'
client_start attach
until_true 'grep -qs job-42 screen'
pressed '\002gh'
pressed '\001h'
pressed '\033[<2;60;10M\033[<2;60;10m'
printf '\002m' >&4
until_true 'grep -q Last screen'
pressed l

## the hooks of a person's client
quiet new -d -s work cat \; set -g focus-events on \; set -g status-right shown
client_start attach
until_true 'grep -q shown screen'
only() { quiet set-hook -gu "$hook"; hook=$1; quiet set-hook -g "$hook" "set -g @log $hook"; }
hook=client-active
only client-focus-out; pressed '\033[O'
only client-focus-in; pressed '\033[I'
only pane-focus-out; pressed '\033[O'
only pane-focus-in; pressed '\033[I'
only after-refresh-client; heard refresh-client
only client-resized
quiet set -g @log ''
stty cols 110 <"$(cat tty)"
until_true '[ -n "$(quiet show -gv @log)" ]'
quiet show -gv @log
exec 5>&4
rm keys screen
only client-attached
client_start attach
until_format work '#{@log}' client-attached
until_true 'grep -qs shown screen'
exec 6>&4 4>&5
only client-active; pressed x
only after-display-panes; heard display-panes -b -d 1

## control mode in a terminal
tmux new -d -s work cat
client_start -CC attach
echo 'display -p "answer-#S"' >&4
until_true 'grep -q answer-work screen'
echo >&4
until_true 'grep -q %exit screen'
sed -n '/1000p/,/%exit/p' screen | sed -E 's/(%(begin|end)) [0-9]+ [0-9]+/\1/' | cat -v

## a control client hears of a fault in the configuration
echo 'no-such-command' >conf
control_start -f "$PWD/conf" new -s work cat
newer until_true 'grep -q ^%config-error control.out'
newer grep ^%config-error control.out
tmux ls -F '#S'
exec 3>&-
