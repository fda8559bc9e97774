package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/attest"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/sshsig"
)

func (a *app) attestCommand() *cli.Command {
	return &cli.Command{
		Name: "attest", Category: groupTeams, Usage: "sign this branch's passes, for 'verify' to find",
		Description: "Signs with sphinx.signingKey, or else git's user.signingKey. A statement holds edits, never questions, answers or scores. " +
			"A skip is attested as a skip, with its reason, unless a coding agent runs the command.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "push", Usage: "then publish the attestations to `REMOTE`"},
			a.settingFlag("key", "signingKey", "sign with the SSH key in `FILE`, in place of sphinx.signingKey"),
			&cli.BoolFlag{Name: "no-skips", Usage: "leave skips out"},
			&cli.StringFlag{Name: "prune", Usage: "withdraw your statements that are older than `AGE`, such as 90d"},
		},
		Action: a.inRepo(a.attest),
	}
}

func (a *app) attest(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	age, ok := settings.ParseDuration(cmd.String("prune"))
	if !ok && cmd.IsSet("prune") {
		return hint.Errorf("give a length of time with its unit, as in --prune 90d", "--prune cannot be %q", cmd.String("prune"))
	} else if cmd.IsSet("push") && cmd.String("push") == "" {
		return hint.New("--push needs a remote", "name one, as in --push origin")
	}
	branch, err := attest.CurrentBranch(ctx, g)
	if err != nil {
		return err
	}
	attester, err := a.attester(ctx, g)
	if err != nil {
		return err
	}
	attester.Skips = attester.Skips && !cmd.Bool("no-skips")
	found, err := a.attestBranch(ctx, attester, branch)
	if err == nil && cmd.IsSet("prune") {
		err = a.prune(ctx, attester, age)
	}
	remote := cmp.Or(cmd.String("push"), branch.Remote, "origin")
	if err == nil && cmd.IsSet("push") {
		err = a.publish(ctx, attester, remote)
	} else if err == nil && found {
		a.advise("publish with 'git sphinx attest --push " + safe.Shell(gitx.WithoutCredentials(remote)) + "'")
	}
	if err == nil && !a.foresee(ctx, attester, branch, remote) && !found && !cmd.IsSet("prune") {
		return exitCode(exitRefused)
	}
	return err
}

func (a *app) attester(ctx context.Context, g *gate.Gate) (*attest.Attester, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return nil, err
	}
	dir := g.Repo.Root
	if s.Source("signingKey") != "sphinx.signingKey" { // it was typed here
		dir = "."
	}
	signer, err := sshsig.NewSigner(ctx, s.Git, s.Get("signingKey"), dir)
	return &attest.Attester{Gate: g, Signer: signer, Skips: settings.Agent() == ""}, err
}

// attestBranch reports whether the branch had anything to attest.
func (a *app) attestBranch(ctx context.Context, attester *attest.Attester, branch attest.Branch) (bool, error) {
	result, err := attester.Attest(ctx, branch)
	if err != nil {
		return false, err
	}
	for _, s := range result.Signed {
		a.say("attested %s", describeStatement(s))
	}
	switch {
	case len(result.Signed) > 0:
	case result.Known > 0:
		a.say("already attested: %s", say.Count(result.Known, "statement"))
	default:
		a.say("nothing to attest: this branch has no pass that is released and unexpired")
	}
	if result.Held > 0 {
		a.say("not attested: %s on hold; 'git sphinx check' releases a pass", say.Count(result.Held, "pass"))
	}
	if marker := settings.Agent(); result.Withheld > 0 && marker != "" {
		a.say("part of this branch is left for the person to attest, since a coding agent is running this (%s is set)", marker)
	}
	return len(result.Signed)+result.Known > 0, nil
}

func describeStatement(s attest.Statement) string {
	files := safe.Line(s.Edits[0].Path)
	if len(s.Edits) > 1 {
		files += " and " + say.Count(len(s.Edits)-1, "more file")
	}
	switch s.Outcome {
	case attest.Skipped:
		return fmt.Sprintf("a SKIP of %s, with its reason %q", files, s.Reason)
	case attest.Exempt:
		return "an exempt step in " + files
	}
	return "a pass of " + files
}

func (a *app) prune(ctx context.Context, attester *attest.Attester, age time.Duration) error {
	dropped, err := attester.Prune(ctx, age)
	if err == nil {
		a.say("pruned %s", say.Count(dropped, "statement"))
	}
	return err
}

func (a *app) publish(ctx context.Context, attester *attest.Attester, remote string) error {
	sent, err := attester.Publish(ctx, remote)
	if sent {
		a.say("your attestations are published at %s", gitx.WithoutCredentials(remote))
	}
	return err
}

// foresee says now what CI would say later, and reports whether that is nothing.
// It is only advice, so it gives none where it cannot tell.
func (a *app) foresee(ctx context.Context, attester *attest.Attester, branch attest.Branch, remote string) bool {
	g := attester.Gate
	trunk, _, _ := branch.Trunk(ctx, g)
	r, err := attest.ResolveRange(ctx, g, trunk, branch.Head)
	if err != nil {
		return true
	}
	report, err := (&attest.Verifier{Gate: g, AllowSkips: true}).Verify(ctx, r)
	if err != nil || report.Verified {
		return true
	}
	a.say("this branch does not verify against %s yet, by the attestations in this clone:", trunk)
	report.Print(a.stderr, report.Uncovered())
	if attester.ListedAt(ctx, r.Base) {
		a.advise(fixAdvice(attest.Fix(trunk, remote)))
	} else {
		s, _ := a.settings(ctx)
		a.advise(fmt.Sprintf("a listed signer can attest the branch, or add this line to %s on %s:\n  %s %s",
			gate.SignersFile, trunk, cmp.Or(s.Git.Get("user.email"), "YOUR-EMAIL"), attester.Signer.Key))
	}
	return false
}

func fixAdvice(commands []string) string {
	return "a person who is listed in " + gate.SignersFile + " can cover them, on the branch:\n  " + strings.Join(commands, "\n  ")
}

func (a *app) pushCommand() *cli.Command {
	return &cli.Command{
		Name: "push", Category: groupTeams, Usage: "run 'git push' and, if it lands, attest and publish", ArgsUsage: "[GIT-PUSH-ARGUMENTS]",
		Description:     "If the push fails, nothing is signed or published, and the exit code is git's.",
		SkipFlagParsing: true,
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if first := cmd.Args().First(); first == "-h" || first == "--help" {
				return cli.ShowCommandHelp(ctx, cmd.Root(), cmd.Name)
			}
			return a.inRepo(a.push)(ctx, cmd)
		},
	}
}

func (a *app) push(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	call := gitx.Call{Args: append([]string{"push"}, cmd.Args().Slice()...), Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, AsUser: true}
	// The person's hooks get the variables that a plain "git push" would give them.
	call.Env = os.Environ()
	if _, err := gitx.Git(ctx, ".", call); gitx.ExitCode(err) > 0 {
		return exitCode(gitx.ExitCode(err))
	} else if err != nil {
		return err
	}
	branches, err := attest.ParsePush(cmd.Args().Slice()).Branches(ctx, g)
	if err == nil && len(branches) > 0 {
		err = a.attestPushed(ctx, g, branches)
	}
	if err != nil {
		return fmt.Errorf("the push landed, but its attestations did not: %w", err)
	}
	return nil
}

func (a *app) attestPushed(ctx context.Context, g *gate.Gate, branches []attest.Branch) error {
	attester, err := a.attester(ctx, g)
	if errors.Is(err, sshsig.ErrNoKey) && len(a.unsent(ctx, g)) == 0 {
		a.say("nothing was attested: %s", err)
		return nil
	} else if err != nil {
		return err
	}
	for _, branch := range branches {
		if _, err := a.attestBranch(ctx, attester, branch); err != nil {
			return err
		}
	}
	if err := a.publish(ctx, attester, branches[0].Remote); err != nil {
		return err
	}
	for _, branch := range branches {
		a.foresee(ctx, attester, branch, branch.Remote)
	}
	return nil
}

// unsent describes, a line each, what is still to be attested or published.
func (a *app) unsent(ctx context.Context, g *gate.Gate) []string {
	statements, remote, _ := attest.Unsent(ctx, g) // whatever is wrong, the rest of the status says
	var lines []string
	for _, s := range statements {
		if s.Outcome == attest.Skipped && settings.Agent() != "" {
			continue
		}
		lines = append(lines, fmt.Sprintf("%s, %s, is unsent: run 'git sphinx attest --push %s'",
			describeStatement(s), say.When(s.Time, g.Store.Now()), safe.Shell(gitx.WithoutCredentials(remote))))
	}
	return lines
}
