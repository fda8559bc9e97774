package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/internal/hint"
)

func (a *app) evalCommand() *cli.Command {
	return &cli.Command{
		Name: "eval", Category: groupModels, Usage: "measure an examiner",
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "history", Usage: "run the built-in examiner over the last `N` commits, and guess at its questions", HideDefault: true},
			&cli.BoolFlag{Name: "code", Usage: "with --history, count only commits that edit a file which has a grammar"},
			&cli.BoolFlag{Name: "questions", Usage: "with --history, print each commit's questions and their keys"},
			&cli.BoolFlag{Name: "grader", Usage: "have the model grade a shipped suite of answers whose verdicts are known"},
			&cli.IntFlag{Name: "limit", Usage: "with --grader, take only the first `N` changes", HideDefault: true},
			jsonFlag(),
		}, a.examinerFlags()...),
		Action: a.eval,
	}
}

func (a *app) eval(ctx context.Context, cmd *cli.Command) error {
	if err := atMostOne(cmd, "history", "grader"); err != nil {
		return err
	}
	switch {
	case cmd.IsSet("history") && cmd.Int("history") < 1:
		return hint.New("--history must be 1 or more", "give a number of commits, as in 'git sphinx eval --history 100'")
	case cmd.IsSet("history"):
		return a.inRepo(a.evalHistory)(ctx, cmd)
	case cmd.IsSet("limit") && cmd.Int("limit") < 1:
		return hint.New("--limit must be 1 or more", "leave it out to take every change")
	case cmd.Bool("grader"):
		return a.evalGrader(ctx, cmd, cmd.Int("limit"))
	}
	return hint.New("'git sphinx eval' needs to be told what to measure", "run 'git sphinx eval --history 100' or 'git sphinx eval --grader'")
}
