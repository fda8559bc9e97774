package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/drill"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/ui"
	"github.com/git-sphinx/git-sphinx/quiz"
)

func (a *app) drillCommand() *cli.Command {
	return &cli.Command{
		Name: "drill", Category: groupLearn, Usage: "go over past questions, missed ones first",
		Description: "A question that you got right comes back after 1, 3, 7, 21 and 60 days; a missed one is due at once.",
		Flags: append([]cli.Flag{
			countFlag(10),
			&cli.BoolFlag{Name: "all", Usage: "take questions that are not due yet too"},
			&cli.BoolFlag{Name: "list", Usage: "list the questions and when they are due"},
			&cli.BoolFlag{Name: "json", Usage: "list them as one JSON value"},
			&cli.BoolFlag{Name: "forget", Usage: "forget every question"},
		}, a.examinerFlags()...),
		Action: a.inRepo(a.drill),
	}
}

// remember returns what adds a check's closed questions to the drill. It does its
// best: the answer is already saved, and 'drill' reports a deck that is unusable.
func remember(ctx context.Context, g *gate.Gate, c *gate.Check) func(quiz.Question, bool) {
	return func(q quiz.Question, missed bool) {
		_ = drill.Remember(context.WithoutCancel(ctx), g.Store, c, q, missed)
	}
}

func (a *app) drill(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := atMostOne(cmd, "forget", "list", "all"); err != nil {
		return err
	} else if err := atMostOne(cmd, "forget", "json"); err != nil {
		return err
	}
	cards, err := drill.Cards(ctx, g.Store)
	switch {
	case err != nil:
		return err
	case cmd.Bool("json"):
		return a.printJSON(cardsJSON(cards))
	case len(cards) == 0:
		a.say("there is nothing to drill yet")
		a.advise("questions come from your checks, and from practice: git quiz")
		return nil
	case cmd.Bool("forget"):
		return a.forgetCards(ctx, g, cards)
	case cmd.Bool("list"):
		a.listCards(cards)
		return nil
	}
	due := slices.DeleteFunc(slices.Clone(cards), func(c drill.Card) bool { return !cmd.Bool("all") && !c.Missed() && c.Due.After(time.Now()) })
	if len(due) == 0 {
		a.say("nothing is due; the next of your %s comes back %s", say.Count(len(cards), "question"), say.When(cards[0].Due, time.Now()))
		a.advise("to go over them now: git sphinx drill --all")
		return nil
	}
	return a.drillCards(ctx, g, due, cmd.Int("count"))
}

func (a *app) drillCards(ctx context.Context, g *gate.Gate, due []drill.Card, most int) error {
	rules, err := g.Rules()
	if err != nil {
		return err
	}
	var marks score
	var checks []ui.Check
	var titles []string
	var lost []drill.Card
	ungraded := 0
	for _, card := range due {
		if len(checks) == most {
			break
		}
		c, err := card.Check(ctx, g, rules)
		if err != nil {
			return err
		} else if c == nil {
			lost = append(lost, card)
			continue
		}
		options, change, err := a.quizOptions(ctx, g, c, viaTerminal)
		if err != nil {
			return err
		}
		withdraw := func() { _ = drill.Forget(ctx, g.Store, card.ID) } // at worst it comes back
		if options.Examiner, options.Builtin = card.Examiner(options, withdraw), nil; options.Examiner == nil {
			ungraded++
			continue
		}
		checks = append(checks, ui.Check{Session: quiz.Practise(c, 1, marks.counting(options)), Change: change})
		titles = append(titles, "drill, first asked "+say.When(card.FirstAsked, time.Now()))
	}
	if ungraded > 0 {
		a.say("left out %s that only a model or a command can grade; set sphinx.provider for those", say.Count(ungraded, "question"))
	}
	if len(lost) > 0 {
		a.say("some code that was asked about is gone from the repository, or is now ignored")
		if err := a.forgetCards(ctx, g, lost); err != nil {
			return err
		}
	}
	if len(checks) == 0 {
		return nil
	}
	return a.practise(ctx, &marks, checks, func(i int) string { return titles[i] })
}

func (a *app) forgetCards(ctx context.Context, g *gate.Gate, cards []drill.Card) error {
	var ids []string
	for _, card := range cards {
		ids = append(ids, card.ID)
	}
	if err := drill.Forget(ctx, g.Store, ids...); err != nil {
		return err
	}
	a.say("forgot %s", say.Count(len(ids), "question"))
	return nil
}

func (a *app) listCards(cards []drill.Card) {
	for _, card := range cards {
		when := "due now"
		if card.Missed() {
			when = "missed"
		} else if card.Due.After(time.Now()) {
			when = say.When(card.Due, time.Now())
		}
		prompt := strings.Join(strings.Fields(card.Question.Prompt), " ")
		fmt.Fprintf(a.stdout, "%-12s %s: %s\n", when, safe.Line(card.Question.Path), safe.Line(prompt))
	}
}

type cardJSON struct {
	ID     string    `json:"id"`
	Prompt string    `json:"prompt"`
	Path   string    `json:"path"`
	Missed bool      `json:"missed"`
	Streak int       `json:"streak"`
	Due    time.Time `json:"due"`
}

// cardsJSON leaves out the keys, since the questions will be asked again.
func cardsJSON(cards []drill.Card) []cardJSON {
	out := []cardJSON{}
	for _, c := range cards {
		out = append(out, cardJSON{ID: c.ID, Prompt: c.Question.Prompt, Path: c.Question.Path, Missed: c.Missed(), Streak: c.Streak, Due: c.Due})
	}
	return out
}
