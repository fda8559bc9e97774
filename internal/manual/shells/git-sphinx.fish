# Completes git sphinx, git quiz and git receipts in fish. Its completion for git
# asks that of the program git-NAME.

function __git_sphinx_complete
    set -l before (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l found (git-sphinx complete $argv $before[2..] "$current" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$current"
    end
end

complete --command git-sphinx --no-files --arguments '(__git_sphinx_complete)'
complete --command git-quiz --no-files --arguments '(__git_sphinx_complete quiz)'
complete --command git-receipts --no-files --arguments '(__git_sphinx_complete receipts)'
