## key names become bytes
tmux new -d -s work 'stty raw -echo; echo ready; exec cat >keys'
until_shown work ready
tmux send Enter Tab BTab Space BSpace Escape C-c M-x Up F1 F5 DC PPage 0x41 ^a Return 'two words' \; send -l Enter \; send -H 41 7a \; send -N 3 ab \; send-prefix \; send END.
until_true 'grep -qs END. keys'
od -c keys

## a range of rows is captured
tmux new -d -s work -x 40 -y 6 'seq 20; exec cat'
until_shown work 20
tmux capturep -p \; capturep -p -S -3 -E 1 \; capturep -p -S - -E -12 \; capturep -p -S 4 -E 99
tmux clearhist \; capturep -p -S - \; display -p '#{history_size}'

## wrapped rows are joined, and colours kept
tmux new -d -s work -x 20 -y 6 'echo 123456789012345678901234567890; printf "\033[1;31mred\033[m end\n"; exec cat'
until_shown work end
tmux capturep -p -E 2 \; capturep -p -J -E 1
newer tmux capturep -p -e -S 2 -E 2
tmux capturep -b shot -E 0 \; showb -b shot

## tabs are captured as tabs
tmux new -d -s work -x 30 -y 4 'printf "all:\n\tcc\t-o\nend\t\nabcdefghij\rX\tY\n\t\tlast\n"; exec cat'
until_shown work last
newer tmux capturep -p -S - -E 2

## buffers
tmux new -d -s work \; setb one \; setb -b named 'two
lines' \; setb -a -b named '!' \; lsb
tmux showb -b named
tmux setb -b named -n renamed \; deleteb -b buffer0 \; lsb -F '#{buffer_name} #{buffer_size}'
tmux setb -b '' x
tmux showb -b nope
tmux pasteb -b nope
tmux deleteb -b renamed \; pasteb \; showb

## buffers are loaded and saved
tmux new -d -s work
printf 'from a pipe é\n' | tmux loadb -b piped -
tmux saveb -b piped out \; saveb -a -b piped out \; loadb out \; saveb -
newer tmux loadb "$PWD/missing"

## a buffer is pasted
tmux new -d -s work 'stty raw -echo; printf "\033[?2004hready"; exec cat >keys'
until_shown work ready
tmux setb 'a
b' \; pasteb \; pasteb -r \; pasteb -s , \; pasteb -p -d \; lsb \; send END.
until_true 'grep -qs END. keys'
od -c keys

## output is piped to a command
tmux new -d -s work 'stty -echo; echo ready; exec cat'
until_shown work ready
tmux pipep -o "cat >$PWD/log-#S; touch $PWD/closed" \; display -p '#{pane_pipe}' \; send logged Enter
until_true 'grep -qs logged log-work'
tmux pipep -o 'cat >/dev/null' \; display -p '#{pane_pipe}' \; send unseen Enter
until_true 'test -e closed'
od -c log-work
tmux pipep -I 'echo typed'
until_shown work typed

## trailing spaces are kept on request
tmux new -d -s work -x 20 -y 6 'printf "%-20s" wide; exec cat'
until_shown work wide
tmux capturep -p -E 0 \; capturep -p -N -E 0
