## splits in each direction
tmux new -d -s work -x 160 -y 49 \; splitw -h -P \; splitw -v -P \; splitw -h -b -P \; splitw -d -v -b -t %1 -P \; display -p '#{window_layout}'
tmux lsp -F '#P #D #{pane_active} #{pane_left} #{pane_width} #{pane_at_left}#{pane_at_right}#{pane_at_bottom}'

## splits of a given size
tmux new -d -s work -x 200 -y 60 \; splitw -h -l 70% \; splitw -l 12 \; splitw -h -l 30 \; splitw -b -h -l 20 -t %1 \; display -p '#{window_layout}'
tmux neww \; splitw -p 25 \; display -p '#{window_layout}'

## a split along a whole edge
tmux new -d -s work -x 120 -y 40 \; splitw -h \; splitw -f -l 10 -t %1 \; lsp -F '#P #D' \; display -p '#{window_layout}'

## heights are those under pane-border-status top
tmux new -d -s work -x 120 -y 41 \; splitw -h \; splitw \; splitw \; set -w pane-border-status top
tmux lsp -F '#{pane_width}x#{pane_height} #{pane_left},#{pane_top} #{pane_right},#{pane_bottom}'

## a split needs room
tmux new -d -s work -x 80 -y 2
tmux splitw -v
tmux new -d -s small \; splitw \; splitw \; splitw \; display -p '#{window_panes}'

## panes are selected by direction, and the last one is remembered
tmux new -d -s work
tmux lastp
tmux splitw -h \; splitw -v
for flag in -U -L -R -R -l -D -D; do set -- "$@" selectp $flag \; display -p "after $flag: #P" \;; done
tmux "$@" lastp \; lsp -F '#P #{pane_active} #{pane_last}'

## selecting a pane leaves its window in the background
tmux new -d -s work \; splitw \; neww
tmux selectp -t :0.0 \; selectp -t :0.1 -T titled \; splitw -t :0.0
tmux lsp -s -F '#I.#P #{window_active} #{pane_active} #{==:#T,titled}'

## killing a pane selects the last one
tmux new -d -s work -x 200 -y 50 \; splitw -h \; splitw -h \; splitw -h \; selectp -t 0 \; selectp -t 2
tmux killp \; lsp -F '#D #{pane_active}'
tmux killp -a -t %2 \; lsp -F '#D #{pane_active} #{pane_width}'

## panes are resized
tmux new -d -s work -x 160 -y 48 \; splitw -h \; splitw -v
for change in '-L 5' '-U 3' '-t 0 -R' '-t 0 -x 30%' '-t 1 -x 60' '-t 2 -y 10' '-t 1 -D 2'; do
  set -- "$@" resizep $change \; display -p '#{window_layout}' \;
done
tmux "$@"
tmux resizep -x wide
tmux resizep -L 0

## zoom
tmux new -d -s work \; splitw -h \; resizep -Z -t 0
tmux display -p '#{window_zoomed_flag} #F #P #{pane_width} #{window_layout}'
tmux selectp -Z -R \; display -p '#{window_zoomed_flag} #P' \; selectp -t 0 \; display -p '#{window_zoomed_flag} #P'
tmux resizep -Z \; splitw \; display -p '#{window_zoomed_flag}'

## named layouts
tmux new -d -s work -x 203 -y 47 \; splitw \; splitw \; splitw -h
for name in even-horizontal even-vertical main-vertical main-horizontal tiled; do set -- "$@" selectl $name \; display -p '#{window_layout}' \;; done
tmux "$@" setw main-pane-width 30% \; selectl main-vertical \; display -p '#{window_layout}'
newer tmux selectl nope

## a layout string brings a layout back
tmux new -d -s work -x 160 -y 48 \; splitw -h -l 50 \; splitw -l 9 \; splitw -t 0 -l 30 \; splitw -h -l 25
saved=$(quiet display -p '#{window_layout}')
tmux selectl til \; selectl "$saved" \; display -p '#{window_layout}'
tmux selectl "0000${saved#????}"
newer tmux splitw -t 0 \; selectl "$saved"

## panes are swapped and rotated
tmux new -d -s work -x 200 -y 50 \; splitw -h \; splitw -h
for change in 'swapp -U' 'swapp -s 0 -t 2' 'swapp -d -s 0 -t 1' 'swapp -D' rotatew 'rotatew -D'; do
  set -- "$@" $change \; lsp -F '#D#{?pane_active,*,}' \;
done
tmux "$@" neww \; swapp -s :0.1 -t :1.0 \; lsp -s -F '#I.#P #D #{pane_active}'

## panes are broken out and joined
tmux new -d -s work -n main -x 160 -y 48 \; splitw -h \; splitw
tmux breakp -P -n out \; breakp -d -s %2 -t :5 -n far \; lsp -s -F '#I.#P #W #D #{window_active}'
tmux joinp -h -l 40 -s %2 -t %1 \; joinp -d -b -s %3 -t %2 \; lsp -s -F '#I.#P #D #{pane_active}' \; display -p '#{window_layout}'
tmux joinp -s %1 -t %1

## a dead pane remains, and is respawned under its id
tmux new -d -s work \; neww 'exit 3' \; set -w remain-on-exit on
until_format work:1 '#{pane_dead_status}' 3
tmux send -t :1 x \; respawnp -t :1 'echo back; cat' \; display -p -t :1 '#D #{pane_dead}'
until_shown work:1 back
tmux respawnp -t :1

## remain-on-exit failed keeps only failures
tmux new -d -s work \; set -g remain-on-exit failed \; splitw -d true \; splitw -d -h false
until_format work '#{P:#{pane_dead_status}.}' '.1.'
tmux lsp -F '#D #{pane_dead}'
