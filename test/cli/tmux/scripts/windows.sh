## new windows take the lowest free index, or the one asked for
tmux new -d -s work -n a \; neww -t 5 -n b \; neww -d -n c \; neww -P -t work: -n d \; lsw -F '#I #W #F'
tmux neww -t 5
tmux neww -k -t 5 -n e \; lsw -F '#I #W #{window_active}'
tmux neww -t nope:

## new windows go after or before another
tmux new -d -s work -n a \; neww -n b \; neww -n c \; neww -t 9 -n z
tmux neww -a -t 0 -n after \; neww -b -t work:c -n before \; neww -d -a -n next \; lsw -F '#I #W #F'
tmux neww -S -n a \; lsw -F '#I #W #F'

## a bare word names a session for a new window
tmux new -d -s api -n one \; new -d -s work -n two \; neww -d -t api -n three \; neww -d -t '$1' -n four \; lsw -a -F '#S:#I #W'
tmux neww -t two

## next, previous and last
tmux new -d -s work
tmux next-window
tmux last-window
tmux neww -d \; neww -d \; next \; display -p '#I' \; prev \; prev \; display -p '#I' \; last \; display -p '#I' \; selectw -n \; selectw -T -t 1 \; lsw -F '#I#F'

## windows are renamed
tmux new -d -s work \; renamew 'a name' \; display -p '#W' \; renamew -t 0 '#S-#I' \; display -p '#W' \; show -wv automatic-rename
tmux setw automatic-rename on \; show -wv automatic-rename \; renamew again \; show -wv automatic-rename

## killing a window selects the last one
tmux new -d -s work \; neww \; neww \; neww \; selectw -t 1 \; selectw -t 3
tmux killw \; lsw -F '#I #{window_active}'
tmux killw -a -t 2 \; lsw -F '#I #{window_active}'

## windows move to another index
tmux new -d -s work -n a \; neww -n b \; neww -n c
tmux movew -s a -t 7 \; lsw -F '#I #W #{window_active}'
tmux movew -s b -t 2
tmux movew -k -s b -t 2 \; lsw -F '#I #W #{window_active}'
tmux movew -r \; lsw -F '#I #W'

## windows move to another session
tmux new -d -s from -n a \; neww -n b \; new -d -s to -n c
tmux movew -d -s from:b -t to: \; lsw -a -F '#S:#I #W #{window_active}'
tmux movew -s from:a -t to:5 \; lsw -a -F '#S:#I #W #{window_active}'

## windows are swapped
tmux new -d -s other -n x \; new -d -s work -n a \; neww -n b \; neww -n c
tmux swapw -s 2 -t 0 \; lsw -F '#I #W #{window_active}'
tmux swapw -d -s 2 -t 1 \; lsw -F '#I #W #{window_active}'
tmux swapw -s work:0 -t other:0 \; lsw -a -F '#S:#I #W #{window_active}'

## base-index, pane-base-index and renumber-windows
tmux start \; set -g base-index 1 \; setw -g pane-base-index 1 \; set -g renumber-windows on \; new -d -s work -n a \; neww -n b \; neww -n c \; splitw
tmux lsp -s -F '#I.#P #W' \; display -p -t work:3.2 '#D'
tmux killw -t 1
tmux lsw -F '#I #W'

## a window is resized and respawned
tmux new -d -s work \; resizew -x 100 -y 30 \; display -p '#{window_layout}' \; splitw
tmux respawnw
tmux respawnw -k 'echo again; cat' \; lsp -F '#D'
until_shown work again
