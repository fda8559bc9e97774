package cli

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/model"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) promptCommand() *cli.Command {
	return &cli.Command{
		Name: "prompt", Category: groupModels, Usage: "print what a model would be sent, without sending it",
		Description: "It prints the body of the first request for the newest open check, or else for the next push, byte for byte. " +
			"With no model set, it prints the text that one would get.",
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "staged", Usage: "take the commit that the index would make"},
			&cli.BoolFlag{Name: "text", Usage: "print the request's text alone, for reading"},
			jsonFlag(),
		}, a.examinerFlags()...),
		Action: a.inRepo(a.prompt),
	}
}

func (a *app) prompt(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := atMostOne(cmd, "text", "json"); err != nil {
		return err
	}
	s, err := a.settings(ctx)
	if err != nil {
		return err
	}
	c, err := checkToPreview(ctx, g, cmd.Bool("staged"))
	switch {
	case err != nil:
		return err
	case c == nil && cmd.Bool("json"):
		return a.printJSON(map[string]string{"status": "not-required"})
	case c == nil:
		a.say("nothing needs a check, so nothing would be sent; 'git sphinx status' says why")
		return nil
	}
	change, first := evidence.New(g.Repo, c.Snapshot, c.Scope), quiz.Request{Count: c.Scope.Questions()}
	if !s.UsesModel() && !cmd.Bool("json") {
		a.say("no model is set; this is what one would be sent")
		req, err := (&model.Examiner{Change: change, Budget: model.HostedBudget}).FirstRequest(ctx, first)
		if err == nil {
			a.printRequestText(req)
		}
		return err
	}

	m, err := a.modelFor(ctx, c)
	if err != nil {
		return err
	}
	examiner, err := a.examinerOn(ctx, m, change)
	if err != nil {
		return err
	}
	req, err := examiner.FirstRequest(ctx, first)
	if err != nil {
		return err
	}
	body := m.Preview(req)
	a.say("%d bytes would go to %s; nothing was sent", len(body), m.Endpoint)
	if cmd.Bool("text") {
		a.printRequestText(req)
		return nil
	}
	_, err = fmt.Fprintf(a.stdout, "%s\n", body)
	return err
}

// checkToPreview returns a check without saving it, or nil if there is nothing to ask.
func checkToPreview(ctx context.Context, g *gate.Gate, staged bool) (*gate.Check, error) {
	capture := func(ctx context.Context) (*gate.Snapshot, error) { return nextSnapshot(ctx, g) }
	if staged {
		capture = g.CaptureStaged
	}
	snapshot, err := capture(ctx)
	if err != nil || snapshot == nil {
		return nil, err
	}
	scope, err := g.Scope(ctx, snapshot)
	if err != nil || len(scope.Files) == 0 {
		return nil, err
	}
	return &gate.Check{Snapshot: snapshot, Scope: scope, Status: receipts.StatusPrepared}, nil
}

func (a *app) printRequestText(req llm.Request) {
	fmt.Fprintln(a.stdout, safe.Text(req.System+"\n\n"+req.Preamble+req.Messages[0].Text))
}
