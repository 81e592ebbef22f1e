# Prompt marks (OSC 133) and the directory (OSC 7) for fish, which reads this after the user's files.

function __programa_directory --on-event fish_prompt
    printf '\e]7;file://%s%s\a' $hostname (string escape --style=url -- $PWD)
end

set -g __programa_wrappers (string replace -r 'shell/[^/]*$' dist/wrappers -- (status filename))/*

# Puts a folder first in PATH if another has a program of that name before it.
function __programa_prefer -a name folder
    set -l found (command -s $name); or return
    test "$found" != $folder/$name; or return
    while set -l index (contains -i -- $folder $PATH)
        set -e PATH[$index]
    end
    set -gx PATH $folder $PATH
end

# Our wrappers for agents and `tmux` come before the real ones, wherever the user's files or a version manager have put those.
function __programa_wrap --on-event fish_prompt
    for wrapper in $__programa_wrappers
        __programa_prefer (string replace -r '.*/' '' -- $wrapper) $wrapper
    end
    test -z "$PROGRAMA_TMUX_SHIM"; or __programa_prefer tmux $PROGRAMA_TMUX_SHIM
end

# fish 4 makes its own marks, unless that feature is off. Status 2 means that this version does not know the feature.
status test-feature mark-prompt
set -l feature $status
if test $feature = 1; or string match -qr '^[23]\.' -- $version
    function __programa_started --on-event fish_preexec
        printf '\e]133;C;cmdline_url=%s\a' (string escape --style=url -- $argv[1])
    end

    function __programa_finished --on-event fish_postexec
        printf '\e]133;D;%s\a' $status
    end

    # Before each prompt, because a theme may have replaced the function.
    function __programa_wrap_prompt --on-event fish_prompt
        # Tells a new prompt from one that is drawn again, when no command came between.
        printf '\e]133;D\a'
        functions -q fish_prompt; or return
        functions fish_prompt | string match -q '*__programa_user_prompt*'; and return
        functions -e __programa_user_prompt
        functions -c fish_prompt __programa_user_prompt
        function fish_prompt
            # First, while $status and $pipestatus are still the command's.
            set -l lines (__programa_user_prompt)
            printf '\e]133;A\a%s\e]133;B\a' (string join \n -- $lines | string collect)
        end
    end
end

# fish asks for its key flags before it draws a prompt, so the server must not reset them at the first one.
printf '\e]133;D\a'
