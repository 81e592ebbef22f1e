## with no server
tmux ls
tmux has-session -t work
tmux display -p x

## sessions are made, listed and killed
tmux new -d -s work \; new -d -s api \; new -d -s 'with space' \; ls -F '#{session_id} #S #{session_windows} #{session_attached}'
tmux new -d -s work
tmux kill-session -t api \; ls -F '#S'
tmux kill-session -t api
tmux kill-session -a -t work \; ls -F '#S'

## a session is found by id, name, prefix or glob
tmux new -d -s alpha \; new -d -s alps \; new -d -s beta
tmux has -t '$2' \; has -t b \; has -t '*ta' \; has -t =beta \; has -t alpha:
tmux has -t al
tmux has -t =bet
tmux has -t '$9'

## new-session prints, and takes a size
tmux new -d -s a -P
tmux new -d -s b -n first -x 132 -y 43 -P -F '#S #W #{window_width}x#{window_height} #{pane_width}x#{pane_height} #D'
tmux display -p -t a '#{window_width}x#{window_height}'
tmux new -d -s c -x 0
tmux new -d -s c -y tall

## sessions are renamed, and names lose dots and colons
tmux new -d -s a.b:c \; new -d -s other \; ls -F '#S'
tmux rename-session -t a_b_c 'x.y' \; ls -F '#S'
tmux rename-session -t x_y other
tmux rename -t other '#{session_windows}w' \; ls -F '#S'

## the newest session is the default target
tmux new -d -s b
tmux new -d -s a
tmux new-window -n made \; list-windows -a -F '#S:#I #{window_active}'

## the default listings
tmux new -d -s work -n one \; neww -n two \; splitw -h
quiet ls | sed 's/created .*)/created)/'
tmux lsw \; lsw -a
quiet lsp -a | cut -d' ' -f1,7-

## commands that need a client or a terminal
tmux new -d -s work
tmux list-clients
tmux switch-client -t work
tmux detach-client
tmux attach -t nope
tmux attach -t work

## a program gets its directory, variables and arguments
mkdir 'a dir'
tmux new -d -s work -c "$PWD/a dir" -e GREETING='hi there' 'echo "$GREETING in ${PWD##*/}"; cat'
tmux neww -d -e OTHER=1 sh -c 'echo "$0|$1|$GREETING|$OTHER"; cat' '$x' 'two words'
until_shown work:0 dir
until_shown work:1 words
tmux capturep -p -t work:0 -E 0 \; capturep -p -t work:1 -E 0 \; display -p -t work:0 '#{pane_current_path} #{session_path}'

## a session ends with its last program
tmux new -d -s keep \; new -d -s brief 'read line'
tmux send -t brief Enter
until_true '! quiet has -t brief 2>/dev/null'
tmux ls -F '#S'
