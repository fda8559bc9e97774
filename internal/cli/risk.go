package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/code"
	"github.com/git-sphinx/git-sphinx/internal/evidence"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/risk"
	"github.com/git-sphinx/git-sphinx/internal/say"
)

func (a *app) riskCommand() *cli.Command {
	return &cli.Command{
		Name: "risk", Category: groupLearn, Usage: "rank a change's functions by risk, or hold them to the ceilings", ArgsUsage: "[RANGE]",
		Description: rangeHelp,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "check", Usage: "exit 2 if the change takes a function over a ceiling, or makes one worse above it"},
			&cli.BoolFlag{Name: "all", Usage: "list everything, with the trail behind every score"},
			jsonFlag(),
		},
		Action: a.inRepo(a.risk),
	}
}

type riskJSON struct {
	Base string `json:"base"`
	Head string `json:"head"`
	risk.Ranking
	Ceilings gate.Ceilings `json:"ceilings"`
	Breaches []risk.Breach `json:"breaches"`
}

func (a *app) risk(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	text, err := a.rangeArgument(ctx, cmd, g)
	if err != nil {
		return err
	}
	checking := cmd.Bool("check")
	c, err := compareUnder(ctx, g, text, func(base string) (*gate.Rules, error) {
		if checking {
			return ceilingRules(ctx, g, text, base)
		}
		return g.Rules()
	})
	if err != nil {
		return err
	}
	change := evidence.New(g.Repo, c.Snapshot, c.Scope).Local()
	ceilings := change.Policy().Ceilings
	if checking && ceilings != (gate.Ceilings{}) && !code.HasGrammars {
		return hint.Wrap(errors.New("this build has no grammars, so it cannot measure functions"), "install a C compiler, and build git sphinx again")
	}
	ranking, err := risk.RankAll(ctx, change)
	if err != nil {
		return err
	}
	breaches := ranking.Breaches(ceilings)
	switch {
	case cmd.Bool("json"):
		err = a.printJSON(riskJSON{c.Snapshot.Base, c.Snapshot.Head, ranking, ceilings, breaches})
	case checking:
		a.printBreaches(ceilings, ranking, breaches)
	default:
		a.printRanking(c, ranking, cmd.Bool("all"))
	}
	if err == nil && checking && len(breaches) > 0 {
		return hint.Refuse(fmt.Errorf("this change breaks the ceilings in %s", say.Count(len(breaches), "place")),
			"return early, or move the deepest part into a function of its own; then commit, and run this again")
	}
	return err
}

// ceilingRules keeps a change from weakening its own check. If the range's base
// sets ceilings, its rules hold, and the working tree can only lower them.
func ceilingRules(ctx context.Context, g *gate.Gate, text, base string) (*gate.Rules, error) {
	rules, err := g.Rules()
	if err != nil {
		return nil, err
	}
	if from, _, isRange := strings.Cut(text, ".."); isRange { // its tip, as for verify
		if base, err = g.Repo.Commit(ctx, cmp.Or(from, "HEAD")); err != nil {
			return nil, err
		}
	}
	// Faulty rules are passed over, so that the change which mends them can pass.
	before, err := gate.RulesAt(ctx, g.Repo, cmp.Or(base, g.Repo.EmptyTree()))
	if errors.Is(err, gitx.ErrMissing) {
		return nil, err
	} else if err == nil && before.Policy.Ceilings != (gate.Ceilings{}) {
		before.Policy.Ceilings = risk.Lower(before.Policy.Ceilings, rules.Policy.Ceilings)
		rules = before
	}
	return rules, nil
}

func (a *app) printBreaches(ceilings gate.Ceilings, ranking risk.Ranking, breaches []risk.Breach) {
	for _, b := range breaches {
		fmt.Fprintln(a.stdout, b)
	}
	switch {
	case ceilings == gate.Ceilings{}:
		fmt.Fprintln(a.stdout, `The policy sets no ceilings. To set them, add to .sphinxconfig: "ceilings": {"cognitiveComplexity": 15, "nestingDepth": 4}`)
		return
	case len(breaches) == 0:
		fmt.Fprintf(a.stdout, "No ceiling is broken by the %s.\n", say.Count(len(ranking.Functions), "changed function"))
	}
	ranking.PrintUnmeasured(a.stdout)
}

func (a *app) printRanking(c *gate.Check, ranking risk.Ranking, all bool) {
	span := fmt.Sprintf("%.8s", c.Snapshot.Head)
	if c.Snapshot.Base != "" {
		span = fmt.Sprintf("%.8s..%s", c.Snapshot.Base, span)
	}
	fmt.Fprintf(a.stdout, "%s: %s\n", span, say.Size(c.Scope))
	if omissions := c.Scope.Omissions(); omissions != "" {
		fmt.Fprintf(a.stdout, "Left out: %s\n", omissions)
	}
	ranking.Print(a.stdout, all)
}
