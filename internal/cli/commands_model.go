package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func (a *app) modelCommands() []*cli.Command { return nil }

// modelHooks are the commands below "hook" that prepare questions.
func (a *app) modelHooks() []*cli.Command { return nil }

// modelExaminer returns the examiner for the model in the settings. It makes no
// request.
func (a *app) modelExaminer(context.Context, *gate.Gate, *gate.Check, *evidence.Change) (quiz.Examiner, error) {
	return nil, errors.New("this build has no model examiner")
}

// writeAhead has the model write a check's questions while a built-in one is
// open, in a process that outlives this one.
func (a *app) writeAhead(*quiz.Session) {}
