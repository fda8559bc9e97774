package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/attest"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/review"
	"github.com/git-sphinx/git-sphinx/internal/say"
)

func fetchFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "fetch", Usage: "first fetch the attestations from `REMOTE`, a name or URL"}
}

func allowSkipsFlag() cli.Flag {
	return &cli.BoolFlag{Name: "allow-skips", Usage: "let an attested skip through, and show it"}
}

func (a *app) verifyCommand() *cli.Command {
	return &cli.Command{
		Name: "verify", Category: groupTeams, Usage: "require every edit of a range to be ignored, exempt or attested", ArgsUsage: "BASE..HEAD",
		Description: "Looks at what HEAD adds since its merge base with BASE. The policy, the ignore rules and " + gate.SignersFile +
			" come from BASE, so a change cannot weaken its own check. Exits with 2 if a file is not covered.",
		Flags: []cli.Flag{fetchFlag(), allowSkipsFlag(), jsonFlag()}, DisableSliceFlagSeparator: true,
		Action: a.inRepo(a.verify),
	}
}

func (a *app) verify(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	text, err := a.rangeArgument(ctx, cmd, g)
	if err != nil {
		return err
	}
	base, head, _ := splitRange(text)
	if base == "" {
		return hint.New("verify needs a base, whose rules apply", "give a range, as in: git sphinx verify --fetch origin origin/main..HEAD")
	}
	r, err := attest.ResolveRange(ctx, g, base, head)
	if err != nil {
		return err
	}
	report, err := verifyRange(ctx, cmd, g, r, base)
	if err != nil {
		return err
	}
	if cmd.Bool("json") {
		err = a.printJSON(report)
	} else {
		report.Print(a.stdout, report.Files)
	}
	switch {
	case err != nil:
		return err
	case !report.Verified && cmd.IsSet("fetch"):
		return refuseRange(report, "")
	case !report.Verified:
		return refuseRange(report, "if they were attested elsewhere, add '--fetch origin'; otherwise\n")
	}
	a.say("verified: %s", report.Summary())
	if cmd.IsSet("fetch") && report.Unpublished() {
		a.advise("that rests on attestations which only this clone has: publish them with 'git sphinx attest --push REMOTE'")
	}
	return nil
}

// verifyRange obeys --fetch and --allow-skips. Base is how the fix names r.Base.
func verifyRange(ctx context.Context, cmd *cli.Command, g *gate.Gate, r attest.Range, base string) (*attest.Report, error) {
	for _, remote := range cmd.StringSlice("fetch") {
		if err := attest.Fetch(ctx, g.Repo, remote); err != nil {
			return nil, err
		}
	}
	report, err := (&attest.Verifier{Gate: g, AllowSkips: cmd.Bool("allow-skips")}).Verify(ctx, r)
	if err == nil && !report.Verified {
		report.Fix = attest.Fix(base, cmp.Or(append(cmd.StringSlice("fetch"), "origin")...))
	}
	return report, err
}

func refuseRange(report *attest.Report, firstAdvice string) error {
	err := fmt.Errorf("not verified: %s not covered (%s)", say.Count(len(report.Uncovered()), "file"), report.Summary())
	return hint.Refuse(err, firstAdvice+fixAdvice(report.Fix))
}

func (a *app) preReceiveCommand() *cli.Command {
	return &cli.Command{
		Name: "pre-receive", Usage: "on a server, verify each pushed branch; git's ref lines are on standard input",
		Flags: []cli.Flag{allowSkipsFlag()}, Action: a.inRepo(a.preReceive),
	}
}

func (a *app) preReceive(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	updates, err := attest.ReadUpdates(a.stdin)
	if err != nil {
		return err
	}
	verdicts, err := (&attest.Verifier{Gate: g, AllowSkips: cmd.Bool("allow-skips")}).Receive(ctx, updates)
	for _, v := range verdicts {
		v.Print(a.stderr, v.Notable())
		if v.Verified {
			a.say("%s: verified: %s", v.Branch, v.Summary())
			continue
		}
		a.complain(fmt.Errorf("%s: %w", v.Branch, refuseRange(v.Report, "")))
		if v.Binding {
			err = hint.Refuse(errors.New("the push is refused"), "this server needs the attestations first: publish them, then push again")
		}
	}
	return err
}

func (a *app) reviewCommand() *cli.Command {
	return &cli.Command{
		Name: "review", Category: groupTeams, Usage: "write Markdown for a pull request: who attested what, and where to look", ArgsUsage: "[RANGE]",
		Description: "RANGE is BASE..HEAD, as for 'verify', or a branch or a commit. The default is what this branch adds to the trunk. " +
			"No model is used, and a range that does not verify is no error.",
		Flags: []cli.Flag{fetchFlag(), allowSkipsFlag()}, DisableSliceFlagSeparator: true,
		Action: a.inRepo(a.review),
	}
}

func (a *app) review(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	text, err := a.rangeArgument(ctx, cmd, g)
	if err != nil {
		return err
	}
	r, base, err := reviewedRange(ctx, g, text)
	if err != nil {
		return err
	}
	page, err := review.New(ctx, g, r)
	if err != nil {
		return err
	}
	if page.Report, page.Unverifiable = verifyRange(ctx, cmd, g, r, base); ctx.Err() != nil {
		return ctx.Err()
	}
	return page.Write(ctx, a.stdout)
}

// reviewedRange also returns a name for the range's base.
func reviewedRange(ctx context.Context, g *gate.Gate, text string) (r attest.Range, base string, err error) {
	base, head, isRange := splitRange(text)
	if branch, err := attest.CurrentBranch(ctx, g); err == nil && text == "" {
		trunk, fork, _ := branch.Trunk(ctx, g)
		base, isRange = trunk, trunk != "" && fork != branch.Head
	}
	if isRange {
		base = cmp.Or(base, "HEAD")
		r, err = attest.ResolveRange(ctx, g, base, head)
		return r, base, err
	}
	r.From, r.Head, err = resolveRange(ctx, g, text)
	r.Base = cmp.Or(r.From, r.Head)
	return r, r.Base, err
}
