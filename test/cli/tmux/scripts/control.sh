## control mode answers each command in a block
tmux new -d -s work -n one cat
control_start attach -t work
control 'display -p "#S #{client_control_mode}"' 'lsw -F "#I #W"' 'selectw -t nine' 'frobnicate' 'display -p 1 ; display -p 2'
control 'set-hook -g after-list-panes "display -p hook"' 'lsp -F "#D"'
newer control 'display told'
control_end

## control mode ends with commands that do not attach it
tmux new -d -s work -n one cat
control_start ls -F '#S'
until_true 'grep -q ^%exit control.out'
control_end

## control mode tells of windows
tmux new -d -s work -n one cat \; new -d -s other -n far cat
control_start attach -t work
control 'neww -n two cat' 'renamew three' 'selectw -t one' 'killw -t three'
control 'neww -d -t other: -n away cat' 'renamew -t other:away gone' 'killw -t other:gone'
control_end

## control mode tells of panes and buffers
tmux new -d -s work -n one cat
control_start attach -t work
control 'splitw -h cat' 'selectp -t %1' 'resizep -x 20' 'killp -t %2' 'copy-mode'
newer control 'setb -b name text' 'deleteb -b name'
control_end

## control mode tells of sessions, and ends with its own
tmux new -d -s work -n one cat
control_start attach -t work
control 'new -d -s other -n far cat' 'rename-session -t other job' 'switchc -t job' 'switchc -l' 'kill-session -t job'
tmux new -d -s last -n end cat
control 'has'
tmux kill-session -t work
until_true 'grep -q ^%exit control.out'
control_end | grep -v window-close

## control mode tells of other clients, and so do hooks
tmux new -d -s work -n one cat
control_start attach -t work
for name in attached session-changed detached; do quiet set-hook -g client-$name "run -b 'echo #{hook} >>hooks'"; done
{ until_true 'grep -q ^%client-session-changed control.out'; echo detach; until_true 'grep -q ^%client-detached control.out'; } |
  quiet -C attach -t work >/dev/null
until_true 'grep -q ^%client-detached control.out && [ "$(cat hooks 2>&1 | wc -l)" = 3 ]'
sort hooks
control_end | grep '^%client'

## control mode sends a pane's output, and pauses it
tmux new -d -s work -n one "stty -echo; printf ready; read -r _; printf 'a\\\\b\\tc\\033[m é'; read -r _; printf later; cat"
until_shown work ready
control_start attach -t work
control 'send Enter'
until_true 'grep -q ^%output control.out'
control 'refresh -f pause-after=60' 'refresh -A "%1:pause"' 'refresh -A "%1:continue"' 'send Enter'
until_true 'grep -q ^%extended-output control.out'
control_end

## a control client has a size, and subscribes to formats
tmux new -d -s work -n one cat
control_start attach -t work
control "refresh -B 'names:@*:#W'"
until_true 'grep -q ": one$" control.out'
control 'renamew two'
until_true 'grep -q ": two$" control.out'
control 'refresh -C 100x30' 'refresh -C wide'
control_end | grep -v layout-change
tmux display -p '#{window_width}'
