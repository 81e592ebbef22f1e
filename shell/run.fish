# Prepares one command for `programa run`. The typed line evaluates it, because in a file `exit` would end only the
# file, and errors would come with a trace. The file that loads this has set the token, the command and what to show.

# The event is for Ctrl-C, which abandons the line.
function __programa_end --on-event fish_postexec
    set -l code $status
    set -q __programa_token; or return $code
    printf '\e]133;R;%s;end;%s\a' $__programa_token $code >/dev/tty
    set -e __programa_token __programa_command __programa_shown __programa_run
    return $code
end

# A pager would wait for keys that the caller cannot press.
set -g __programa_run 'PAGER=cat GIT_PAGER=cat eval $__programa_command; __programa_end'

if not string match -qr '^[23]\.' -- $version
    builtin history append -- $__programa_command
end

# The first mark takes the cursor back to the line that was typed, so that the command can replace it.
printf '\e]133;R;%s;echo\a\e[J%s\n\e]133;R;%s;start\a' $__programa_token $__programa_shown $__programa_token >/dev/tty
