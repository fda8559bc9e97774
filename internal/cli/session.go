package cli

import (
	"context"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/builtin"
	"github.com/git-sphinx/git-sphinx/internal/examiner/command"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
)

// The front ends, as receipts name them.
const (
	viaTerminal = "terminal"
	viaBrowser  = "browser"
	viaMCP      = "mcp"
	viaJSON     = "json"
)

// sessions opens saved checks for one front end.
func (a *app) sessions(ctx context.Context, g *gate.Gate, via string, checks ...*gate.Check) ([]ui.Check, error) {
	var opened []ui.Check
	for _, c := range checks {
		options, change, err := a.quizOptions(ctx, g, c, via)
		if err != nil {
			return nil, err
		}
		opened = append(opened, ui.Check{Session: quiz.Open(g, c, options), Change: change})
	}
	return opened, nil
}

// quizOptions returns the options for a quiz on a check, and the evidence that
// its front end shows.
func (a *app) quizOptions(ctx context.Context, g *gate.Gate, c *gate.Check, via string) (quiz.Options, *evidence.Change, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return quiz.Options{}, nil, err
	}
	confirm, err := s.Word("confirm", "after-miss", "always", "never")
	if err != nil {
		return quiz.Options{}, nil, err
	}
	if _, err := s.ReceiptLife(); err != nil { // now, rather than after the last answer
		return quiz.Options{}, nil, err
	}
	change := evidence.New(g.Repo, c.Snapshot, c.Scope)
	local := change.Local()
	options := quiz.Options{Builtin: builtin.New(local), Via: via, Closed: remember(ctx, g, c)}
	if via == viaTerminal || via == viaBrowser {
		options.Hold = func(misses int) bool { return confirm == "always" || confirm == "after-miss" && misses > 0 }
	}
	switch s.Provider() {
	case quiz.Builtin:
		options.Examiner = options.Builtin
	case "command":
		options.Examiner, err = a.commandExaminer(ctx, g, change)
	default:
		options.Examiner, err = a.modelExaminer(ctx, g, c, change)
		options.WriteAhead = a.writeAhead
	}
	if err != nil {
		// The fault shows when the examiner is needed, where the person can be
		// offered the built-in one.
		options.Examiner, options.WriteAhead = unavailable{s.Provider(), err}, nil
	}
	return options, local, nil
}

func (a *app) commandExaminer(ctx context.Context, g *gate.Gate, change *evidence.Change) (quiz.Examiner, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return nil, err
	} else if s.Get("command") == "" {
		return nil, hint.New("the provider is \"command\", but no command is set", "run: git config sphinx.command 'PROGRAM ARGS'")
	}
	timeout, err := s.Timeout()
	return &command.Examiner{Command: s.Get("command"), Dir: g.Repo.Root, Timeout: timeout, Change: change}, err
}

// unavailable is an examiner whose settings are wrong.
type unavailable struct {
	name string
	err  error
}

func (u unavailable) Name() string { return u.name }

func (u unavailable) Write(context.Context, quiz.Request) ([]quiz.Question, error) { return nil, u.err }

func (u unavailable) Grade(context.Context, quiz.Attempt) (quiz.Grade, error) {
	return quiz.Grade{}, u.err
}
