package cli

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/examiner/model"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/usage"
	"github.com/git-sphinx/git-sphinx/quiz"
	"github.com/git-sphinx/git-sphinx/receipts"
)

func (a *app) askCommand() *cli.Command {
	return &cli.Command{
		Name: "ask", Category: groupLearn, Usage: "ask the model about a change", ArgsUsage: `"QUESTION" [RANGE]`,
		Description: "The model reads the change and the committed files, and never a check's questions or keys. " + rangeHelp,
		Flags: append([]cli.Flag{
			&cli.BoolFlag{Name: "continue", Usage: "follow up the last answer, about the same commits"},
			&cli.BoolFlag{Name: "staged", Usage: "ask about the commit that the index would make"},
			jsonFlag(),
		}, a.examinerFlags()...),
		Action: a.inRepo(a.ask),
	}
}

// A thread is the stored conversation that --continue follows.
type thread struct {
	Base      string           `json:"base"`
	Head      string           `json:"head"`
	Staged    bool             `json:"staged,omitempty"`
	Exchanges []model.Exchange `json:"exchanges"`
}

const (
	threadRecord    = "ask/last"
	maxExchanges    = 10
	longestQuestion = 8000
)

func (a *app) ask(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	question := strings.TrimSpace(cmd.Args().First())
	const form = `put the question in quotes, as in: git sphinx ask "What if the queue is empty?" main..HEAD`
	switch {
	case question == "" || cmd.NArg() > 2:
		return hint.New("'git sphinx ask' takes one question, and at most one range", form)
	case utf8.RuneCountInString(question) > longestQuestion:
		return hint.Errorf("ask it in parts, with --continue", "a question may have at most %d characters", longestQuestion)
	case cmd.NArg() == 2 && cmd.Bool("staged"):
		return hint.New("--staged and a range do not go together", "give one of them")
	}
	t, err := chosenThread(ctx, cmd, g)
	if err != nil {
		return err
	}
	change, err := t.change(ctx, g)
	if err != nil {
		return err
	}
	m, err := a.model(ctx, change.Tier(), usage.Request{Purpose: usage.Ask})
	if err != nil {
		return err
	}
	tutor, err := a.examinerOn(ctx, m, change)
	if err != nil {
		return err
	}
	answer, err := a.explain(ctx, tutor, model.Lesson{Question: question, Earlier: t.Exchanges}, !cmd.Bool("json"))
	if err != nil {
		return err
	}

	t.Exchanges = append(t.Exchanges[max(0, len(t.Exchanges)-maxExchanges+1):], answer.Exchange)
	if err := g.Store.Update(ctx, func(tx *receipts.Tx) error { return tx.Put(threadRecord, t) }); err != nil {
		a.say("--continue will not know of this answer: %s", err)
	}
	if cmd.Bool("json") {
		return a.printJSON(answer)
	}
	if len(answer.Cites) > 0 {
		fmt.Fprintln(a.stdout, "\nSources:", citeList(answer.Cites))
	}
	if len(answer.Unverified) > 0 {
		a.say("the model cited lines that it was not shown, so do not rely on them: %s", citeList(answer.Unverified))
	}
	return nil
}

// chosenThread returns the conversation so far, and the change that it is now about.
func chosenThread(ctx context.Context, cmd *cli.Command, g *gate.Gate) (t thread, err error) {
	if cmd.Bool("continue") {
		err = g.Store.View(ctx, func(tx *receipts.Tx) error {
			found, err := tx.Get(threadRecord, &t)
			if err == nil && !found {
				return hint.New("there is no earlier question to continue from", "ask without --continue")
			}
			return err
		})
		if err != nil || cmd.NArg() == 1 && !cmd.Bool("staged") {
			return t, err
		}
	}
	if t.Staged = cmd.Bool("staged"); !t.Staged {
		t.Base, t.Head, err = resolveRange(ctx, g, cmd.Args().Get(1))
	}
	return t, err
}

// change holds exempt files too: what needs no check may still need explaining.
func (t thread) change(ctx context.Context, g *gate.Gate) (*evidence.Change, error) {
	rules, err := g.Rules()
	if err != nil {
		return nil, err
	}
	snapshot := g.Compare(rules, t.Base, t.Head)
	if t.Staged {
		if snapshot, err = g.CaptureStaged(ctx); err != nil {
			return nil, err
		} else if snapshot == nil {
			return nil, hint.New("nothing is staged", "stage a change with 'git add', or ask about a range")
		}
	}
	scope, err := g.Scope(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	files, err := g.Files(ctx, snapshot)
	return evidence.New(g.Repo, snapshot, &gate.Scope{Files: files, Tier: scope.Tier}), err
}

// explain shows the tools' activity and, if live, the answer as it is written.
func (a *app) explain(ctx context.Context, tutor *model.Examiner, lesson model.Lesson, live bool) (model.Explanation, error) {
	midLine := false
	endLine := func() {
		if midLine {
			fmt.Fprintln(a.stdout)
		}
		midLine = false
	}
	defer endLine()
	lesson.Activity = func(activity string) {
		endLine()
		a.say("%s", safe.Line(activity))
	}
	if live {
		lesson.Stream = func(text string) {
			fmt.Fprint(a.stdout, safe.Text(text))
			midLine = !strings.HasSuffix(text, "\n")
		}
	}
	return tutor.Explain(ctx, lesson)
}

func citeList(cites []quiz.Cite) string {
	var names []string
	for _, c := range cites {
		name := fmt.Sprintf("%s:%d", safe.Line(c.Path), c.Start)
		if c.End != c.Start {
			name += fmt.Sprintf("-%d", c.End)
		}
		if c.Old {
			name += " (before)"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
