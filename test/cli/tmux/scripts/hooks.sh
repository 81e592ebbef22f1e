## hooks are set, added to, shown and unset
tmux new -d -s work cat
tmux set-hook -g after-new-window 'set -g @a one' \; set-hook -ga after-new-window 'display -p "two words" ; lsw'
tmux set-hook -g 'after-new-window[5]' 'set -gu @a' \; show-hooks -g after-new-window
tmux set-hook -gu 'after-new-window[1]' \; show -g after-new-window
tmux set-hook -t work session-renamed 'set @b 1' \; set-hook -w window-renamed 'set @c 1' \; show-hooks \; show-hooks -w
tmux set-hook -gu after-new-window \; show-hooks -g after-new-window
tmux set-hook -g no-such-hook 'set @a 1'
tmux set-hook -g after-new-window frobnicate
tmux set-hook -g session-closed 'display -p "ran #{hook}"' \; set-hook -R session-closed
newer tmux show-hooks -g \; show-hooks -gw

## a command's hook runs before the next command, on what the command made
tmux new -d -s work -n one cat
for name in new-session new-window split-window select-pane select-window rename-window rename-session resize-pane select-layout kill-pane; do
  quiet set-hook -g after-$name "display -p '#{hook} #S:#W.#P'"
done
tmux neww -d -n two cat \; display -p next \; splitw -h -d -t two cat \; selectp -t two.1 \; selectp -t two.1
tmux selectw -t two \; last \; next \; renamew -t one first \; rename-session job
tmux resizep -t two.0 -x 20 \; selectl -t two even-h \; killp -t two.0
tmux new -d -s other -n three cat

## the hooks of the other commands
tmux new -d -s work cat
for name in bind-key unbind-key list-keys capture-pane copy-mode list-buffers list-clients list-panes list-sessions list-windows \
  load-buffer save-buffer set-buffer paste-buffer pipe-pane resize-window send-keys set-environment show-environment show-options \
  set-option set-hook; do
  quiet set-hook -g after-$name "display -p '#{hook}'"
done
tmux bind -T mine x display \; lsk -T mine \; unbind -T mine x \; setb text \; lsb -F x \; saveb file \; pasteb \; loadb file
tmux lsc \; lsp -F x \; ls -F x \; lsw -F x \; pipep \; resizew -x 90 \; send x \; capturep \; copy-mode
tmux setenv A b \; showenv A \; set @a b \; show @a
tmux set-hook -g after-display-message 'show @a' \; display -p x

## a hook is told of its command, fires no hook, and may be a session's own
tmux new -d -s one cat \; new -d -s two cat
tmux set-hook -g after-new-window 'display -p "#{hook_flag_n} #{hook_flag_d} #{hook_argument_0}" ; neww -d cat'
tmux neww -d -t one: -n name cat \; display -p -t one '#{session_windows}'
tmux set-hook -t two after-new-window 'display -p own' \; neww -d -t two: cat
newer tmux set-hook -g command-error 'display -p failed' \; selectw -t nine

## hooks hear of sessions and windows
tmux new -d -s work -n one cat
for name in session-created session-closed session-renamed session-window-changed window-linked window-unlinked window-renamed; do
  quiet set-hook -g $name "set -agF @log '#{hook}:#{hook_session_name}:#{hook_window} '"
done
heard new -d -s other -n two cat
heard rename-session -t other job
heard neww -t work: -n three cat
heard renamew -t work:three four
heard killw -t work:one
heard kill-session -t job

## hooks hear of panes
tmux new -d -s work -n one cat
for name in window-layout-changed window-pane-changed pane-title-changed pane-mode-changed; do
  quiet set-hook -g $name "set -agF @log '#{hook}:#{hook_window}:#{hook_pane} '"
done
heard splitw -h -d cat
heard selectp -t %2
heard selectp -t %1 -T title
heard copy-mode -t %1
tmux set-hook -gu window-layout-changed \; set-hook -g window-resized "set -agF @log '#{hook}:#{window_width} '"
heard resizew -x 100

## hooks hear of a program's end, and of its clipboard
tmux new -d -s work -n one cat \; set -s set-clipboard on
for name in pane-exited pane-died pane-set-clipboard; do quiet set-hook -g $name "set -agF @log '#{hook}:#{hook_pane} '"; done
heard neww -d true
heard neww -d -n kept true \; set -w -t kept remain-on-exit on
heard neww -d "printf '\\033]52;c;YQ==\\a'; cat"

## activity, bells and silence raise flags and hooks
tmux new -d -s work -n one cat \; neww -d -n two cat \; neww -d -n three cat
for name in activity bell silence; do quiet set-hook -g alert-$name "set -agF @log '#{hook}:#{hook_window_name} '"; done
heard neww -d -n four "printf '\\a'; cat"
heard set -w -t two monitor-activity on \; send -t two x
heard set -w -t three monitor-silence 1
tmux lsw -F '#W #{window_raw_flags} #F #{window_activity_flag}#{window_bell_flag}#{window_silence_flag}'
tmux selectw -t four \; display -p '#F'

## the sessions of a group share windows, and each has its own current one
tmux new -d -s work -n one cat \; neww -n two cat \; new -d -s view -t work
tmux ls -F '#{session_id} #S #W #{session_group} #{session_group_size} #{session_group_list} #{session_grouped}'
tmux neww -t view: -n three cat \; lsw -a -F '#S:#I #W #{window_active}'
tmux new -d -s view -t work
tmux new -d -t work cat
tmux rename-session -t view second \; set -t second @own 1 \; show -t work \; show -t second
tmux new -d -P -F '#S' -t work
tmux kill-session -t work \; ls -F '#S #W #{session_windows}'
tmux kill-session -a -t second \; ls -F '#S #W #{session_windows}'

## a pane is not joined to itself through another session of its group
tmux new -d -s work cat \; new -d -s view -t work
tmux joinp -s work: -t view:
tmux lsp -a -F '#S #D'

## the marked pane is a target, and the default source
tmux new -d -s work -n one cat \; splitw -h cat \; neww -n two cat
tmux selectp -t '{marked}'
tmux selectp -m -t %1 \; lsp -a -F '#D #{pane_marked} #{pane_marked_set} #{window_marked_flag} #{session_marked} #F'
tmux display -p -t '~' '#D' \; joinp -h -t %3 \; lsp -a -F '#W #D'
tmux selectp -M \; display -p '#{pane_marked_set}'
tmux selectp -m -t %2 \; swapw -t two \; lsw -F '#I #W'
newer tmux selectp -m -t %2 \; display -p '#{pane_marked_set}'

## command-alias
tmux new -d -s work cat \; set -s 'command-alias[100]' 'say=display -p' \; set -sa command-alias 'twice=display -p 1 ; display -p 2'
tmux say '#S' \; twice \; splitp -d -P -F '#D' cat
tmux set -su 'command-alias[100]'
tmux say x

## key tables, mouse keys and prefix2
tmux new -d -s work cat \; bind -r -T mine h resizep -L 2 \; lsk -T mine
tmux bind -T wheel WheelUpPane send -M \; lsk -T wheel
tmux lsk -T other
tmux unbind -a -T mine \; lsk -T mine
tmux set -g prefix2 C-a \; show -g prefix2
tmux switchc -T wheel
tmux menu name k 'display x'

## the command of a format is not waited for
tmux new -d -s work cat \; display -p 'a#(echo (b))c'
