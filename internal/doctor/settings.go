package doctor

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

// Examiner says who asks the questions and what leaves the machine. An error is
// one that the first check would meet; the text may be known all the same.
func Examiner(s *settings.Settings) (string, error) {
	switch s.Provider() {
	case "builtin":
		return "built in. Nothing leaves this machine.", nil
	case "command":
		if s.Get("command") == "" {
			return "", hint.New("the provider is 'command', but no command is set", "run 'git config sphinx.command COMMAND'")
		}
		// The command line itself is not shown: it may hold a token.
		return "the command in " + s.Source("command") + ". It gets the diff, the project context and your answers, less ignored files and recognised secrets.", nil
	}
	d, err := llm.Describe(s)
	if d.Sends == "" {
		return "", err
	}
	return d.Provider + ", model " + cmp.Or(d.Model, "of its choosing") + ", key: " + d.KeySource + ". " + d.Sends, err
}

func (e *examination) examiner(ctx context.Context) {
	if text, err := Examiner(e.settings); err != nil {
		e.fail("examiner", err, "check 'git config --get-regexp ^sphinx'")
	} else if e.settings.Provider() == "command" && lacksProgram(ctx, e.repo.Root, e.settings.Get("command")) {
		e.add("examiner", Fault, "the command in "+e.settings.Source("command")+" starts with a program that is not found", "correct it, or install that program")
	} else {
		e.add("examiner", OK, text, "")
	}
	if e.policy.RequireModel && e.settings.Provider() == "builtin" {
		e.add("examiner", Fault, "the policy has requireModel, so a pass with the built-in examiner does not count", "choose a model with 'git sphinx init'")
	}
}

// lacksProgram reports whether a shell would surely not find a command's first
// word. It runs no part of the command, and so judges only a plain word.
func lacksProgram(ctx context.Context, dir, command string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	if strings.ContainsAny(first, "\t\n\"'`$\\=~*?[#(){}<>|&;") {
		return false
	}
	look := exec.CommandContext(ctx, "sh", "-c", `command -v -- "$1"`, "sh", first)
	look.Dir = dir
	_, notFound := errors.AsType[*exec.ExitError](look.Run())
	return notFound
}

// ownSettings reads the settings that would otherwise fail in the middle of a push.
func (e *examination) ownSettings() {
	s := e.settings
	_, timeout := s.Timeout()
	_, life := s.ReceiptLife()
	_, wait := s.Duration("wait", 0)
	_, ui := s.Word("ui", "auto", "terminal", "browser", "none")
	_, confirm := s.Word("confirm", "after-miss", "always", "never")
	for _, err := range []error{timeout, life, wait, ui, confirm} {
		if err != nil {
			e.fail("settings", err, "")
		}
	}
	for _, key := range []string{"apiKey", "key"} {
		if s.Git.Get("sphinx."+strings.ToLower(key)) != "" {
			e.add("settings", Note, "sphinx."+key+" is set, but a key is never read from git config", "unset it, and run 'git sphinx auth'")
		}
	}
}
