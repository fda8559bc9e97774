package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/survey"
)

type historyJSON struct {
	survey.Report
	// History holds questions only if they were asked for.
	History []survey.Commit `json:"history"`
}

func (a *app) evalHistory(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	withKeys := cmd.Bool("questions")
	if withKeys {
		if err := mayShowKeys(ctx, g); err != nil {
			return err
		}
	}
	rules, err := g.Rules()
	if err != nil {
		return err
	}
	head, err := g.Repo.Commit(ctx, "HEAD")
	if err != nil {
		return err
	} else if head == "" {
		return hint.New("this branch has no commits", "run it in a repository that has some history")
	}
	out := historyJSON{History: []survey.Commit{}}
	out.Report, err = survey.Run(ctx, g, rules, survey.Options{Head: head, Count: cmd.Int("history"), CodeOnly: cmd.Bool("code"), Each: func(c survey.Commit) {
		if !withKeys {
			c.Questions = nil
		}
		if cmd.Bool("json") {
			out.History = append(out.History, c)
		} else if withKeys || len(c.Faults) > 0 {
			c.Print(a.stdout)
		}
	}})
	if err != nil {
		return err
	} else if cmd.Bool("json") {
		return a.printJSON(out)
	}
	out.Print(a.stdout)
	return nil
}

// mayShowKeys keeps a survey's keys from an agent and from an open check, whose
// questions may be much the same.
func mayShowKeys(ctx context.Context, g *gate.Gate) error {
	if err := refuseAgent("see answer keys"); err != nil {
		return err
	}
	open, err := g.Pending(ctx)
	if err == nil && len(open) > 0 {
		return hint.Refuse(errors.New("a check is open, and these keys could give its answers away"), "finish it with 'git sphinx check', or leave out --questions")
	}
	return err
}
