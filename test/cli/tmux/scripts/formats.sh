## short names, escapes and unknown variables
tmux new -d -s work -n main \; selectp -T title \; display -p '#S #I #P #W #D #T #F ## #, #} #{nope}| #Z #[fg=red] 100%%'

## conditions and comparisons
tmux new -d -s work \; display -p '#{?pane_active,yes,no} #{?pane_dead,yes,no} #{?nope,yes,no} #{?#{==:#S,work},a#,b,c}'
tmux display -p '#{==:a,a} #{!=:a,a} #{<:a,b} #{>=:a,b} #{||:0,1} #{&&:1,0} #{?pane_active,#{?pane_dead,x,#S},z}'
newer tmux display -p '#{!:0} #{!!:x} #{?nope,a,pane_active,b,c} #{&&:1,1,0} #{R:ab,3}'

## matching
tmux new -d -s work \; display -p '#{m:w*k,#S} #{m:x*,#S} #{m/i:WORK,#S} #{m/r:^wo.k$,#S} #{m/ri:^[[:alpha:]]+$,Work} #{N/s:work} #{N/w:nope}'

## cutting, padding and replacing
tmux new -d -s work \; set -g @p /usr/local/lib.so \; set -g @s 'a b$c'
tmux display -p '#{=4:@p} #{=-6:@p} #{=/4/...:@p} #{b:@p} #{d:@p} [#{p8:session_name}] [#{p-8:session_name}] #{n:@p} #{q:@s} #{l:#S}'
tmux display -p '#{s/l/L/:@p} #{s|/usr/([a-z]+)|\1|:@p} #{s/USR/x/i:@p} #{=3;b:@p} #{a:65}'

## arithmetic
tmux new -d -s work \; display -p '#{e|+:2,3} #{e|*:#{window_width},2} #{e|/:7,2} #{e|/|f|1:7,2} #{e|m:7,4} #{e|<:2,10} #{e|-:2,5}'

## loops, and options in formats
tmux new -d -s a -n one \; neww -n two \; splitw \; new -d -s b \; set -g @inner '#S!' \; setenv -g FROM_ENV yes
tmux display -p -t a '#{S:#S } #{W:#I=#W ,[#W] } #{P:#D } #{@inner} #{E:@inner} #{base-index} #{renumber-windows} #{FROM_ENV}'

## filters, and text beyond ASCII
tmux new -d -s work -n 'naïve 日本' \; neww -n other
tmux lsw -f '#{window_active}' -F '#W' \; lsw -F '#I␞#W␞#{window_flags}␞#{=3:window_name}'

## facts about a pane's program
tmux new -d -s work 'printf "one\ntwo"; exec cat'
until_format work '#{pane_current_command} #{cursor_y}' 'cat 1'
tmux display -p '#{cursor_x},#{cursor_y} #{alternate_on} #{history_size} #{pane_dead} #{pane_in_mode} #{pane_start_command} #{m:/dev/*,#{pane_tty}}'
tmux neww 'seq 40; printf "\033[?1049h\033]2;set by it\007ready"; exec cat'
until_shown work:1 ready
tmux display -p '#{alternate_on} #{history_size} #T #{e|>=:#{window_activity},#{session_created}}'
