# Run once: programa completion fish > ~/.config/fish/completions/programa.fish
function __programa_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l token (commandline -ct)
    set -l word (string unescape -- "$token")
    set -l found (programa __complete fish $words "$word" 2>/dev/null </dev/null)
    if test "$found[1]" = :paths
        # A command with no completions of its own gets fish's paths.
        complete -C "__programa_paths $token"
    else
        string join \n -- $found
    end
end
complete -c programa -f -a '(__programa_complete)'
