# Completes git sphinx, git quiz and git receipts in fish.

# __git_sphinx_typed prints the words so far as git-sphinx would get them, and
# fails if the line is some other command of git's.
function __git_sphinx_typed
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l name (string replace --regex '^(.*/)?git-?' '' -- $words[1])
    set -e words[1]
    while test -z "$name"; and set -q words[1]
        if contains -- $words[1] -C -c
            set -e words[1]
        else if not string match --quiet -- '-*' $words[1]
            set name $words[1]
        end
        set -q words[1]; and set -e words[1]
    end
    contains -- "$name" sphinx quiz receipts; or return 1
    test $name = sphinx; or echo $name
    string join \n -- $words
    return 0
end

function __git_sphinx_complete
    set -l current (commandline --current-token --cut-at-cursor)
    set -l found (git-sphinx complete (__git_sphinx_typed) "$current" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$current"
    end
end

complete --command git --command git-sphinx --command git-quiz --command git-receipts \
    --no-files --condition '__git_sphinx_typed >/dev/null' --arguments '(__git_sphinx_complete)'
