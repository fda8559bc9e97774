// Package install puts git sphinx into one repository and takes it out again.
//
// It writes nothing outside that repository: no global configuration, and no
// hooks folder that others share. Hooks that were there go on running.
package install

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/agents"
	"github.com/git-sphinx/git-sphinx/internal/hooks"
)

// Options adjusts [Install]. The zero value is what `git sphinx install` does
// when no model is set.
type Options struct {
	// Program is the git-sphinx that the hooks run; they fall back to PATH if it
	// goes missing. The default is the running program.
	Program string
	// Prepare adds post-commit, post-merge and post-rewrite hooks, which let a
	// model write its questions before the push.
	Prepare bool
	// ModelProgram is the path of a program that serves as the model. It is
	// recorded for clients whose PATH would not find it.
	ModelProgram string
	// Files writes hook files even where git reads hooks from its
	// configuration, for the sake of older clients.
	Files bool

	// Agents names the coding agents whose project settings are written: claude,
	// codex, cursor, gemini, opencode, or auto for those that seem to be in use.
	Agents []string
	// Ceilings gives those agents a hook that checks the policy's ceilings after
	// each edit.
	Ceilings bool
	// Forward names variables, such as that of a model's key, that agents should
	// pass on to the MCP server. Only the names are written.
	Forward []string
}

// A Hook is how git reaches the program for one event.
type Hook struct {
	Event string `json:"event"`
	// Route is "file", "config", "husky", "lefthook", "pre-commit" or "manual".
	Route string `json:"route"`
	// Where names a file or a config section.
	Where string `json:"where"`
}

// A Report says what was done. It comes with an error too, for the part that was.
type Report struct {
	Changed bool   `json:"changed"`
	Hooks   []Hook `json:"hooks"`
	// Agents lists the agents that were set up, and AgentFiles the files of the
	// working tree that were changed for any agent.
	Agents     []string `json:"agents"`
	AgentFiles []string `json:"agentFiles"`
	// Notes are sentences for the user about other people's hooks and files.
	Notes []string `json:"notes"`
}

// Install makes git call the gate on push and commit; the policy decides which
// of the two acts. It fails unless git will run the hooks in this worktree. A
// second run changes nothing.
func Install(ctx context.Context, repo *gitx.Repo, options Options) (Report, error) {
	program, err := programPath(options.Program)
	if err != nil {
		return Report{}, err
	}
	chosen, err := agents.Choose(repo.Root, options.Agents)
	if err != nil {
		return Report{}, err
	}
	done, err := hooks.Install(ctx, repo, hooks.Options{Program: program, ModelProgram: options.ModelProgram, Prepare: options.Prepare, Files: options.Files})
	if err != nil || len(chosen) == 0 {
		return report(done, nil, nil), err
	}
	files, err := agents.Install(repo, chosen, agents.Options{Ceilings: options.Ceilings, Forward: options.Forward})
	if err != nil {
		chosen = nil
	}
	return report(done, chosen, files), err
}

// Uninstall removes what [Install] wrote, and puts back byte for byte any hook
// that it moved. Receipts and the policy stay.
func Uninstall(ctx context.Context, repo *gitx.Repo) (Report, error) {
	done, err := hooks.Uninstall(ctx, repo)
	files, agentsErr := agents.Uninstall(repo)
	return report(done, nil, files), errors.Join(err, agentsErr)
}

func report(done hooks.Report, chosen, files []string) Report {
	r := Report{
		Changed: done.Changed || len(files) > 0, Hooks: []Hook{}, Notes: append([]string{}, done.Notes...),
		Agents: append([]string{}, chosen...), AgentFiles: append([]string{}, files...),
	}
	for _, hook := range done.Hooks {
		r.Hooks = append(r.Hooks, Hook{Event: hook.Event, Route: string(hook.Route), Where: hook.Where})
	}
	return r
}

// programPath prefers the name on PATH to the file behind it, which a package
// manager moves with every upgrade.
func programPath(given string) (string, error) {
	if given != "" {
		return filepath.Abs(given)
	}
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath("git-sphinx"); err == nil && sameFile(named, running) {
		return filepath.Abs(named)
	}
	return running, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
