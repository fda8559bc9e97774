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
			&cli.BoolFlag{Name: "grader", Usage: "have the model grade a shipped suite of answers whose verdicts are known"},
			&cli.IntFlag{Name: "limit", Usage: "with --grader, take only the first `N` changes", HideDefault: true},
			jsonFlag(),
		}, a.examinerFlags()...),
		Action: a.eval,
	}
}

func (a *app) eval(ctx context.Context, cmd *cli.Command) error {
	switch {
	case cmd.IsSet("limit") && cmd.Int("limit") < 1:
		return hint.New("--limit must be 1 or more", "leave it out to take every change")
	case cmd.Bool("grader"):
		return a.evalGrader(ctx, cmd, cmd.Int("limit"))
	}
	return hint.New("'git sphinx eval' needs to be told what to measure", "run 'git sphinx eval --grader'")
}
