package cli

import (
	"context"
	"os"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/agents"
	"github.com/git-sphinx/git-sphinx/internal/doctor"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/starter"
)

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Category: groupStart, Usage: "choose what is covered and who asks, then install",
		Description: "It writes .sphinxconfig, .sphinxignore and .sphinxcontext.md unless they exist. A second run changes nothing.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "ask nothing: take the flags and the defaults"},
			&cli.StringFlag{Name: "workflow", Value: starter.PushToMain, Usage: "`HOW` changes reach the trunk: main, or pull-requests to cover every branch but wip/*"},
			&cli.StringFlag{Name: "level", Value: string(gate.Standard), Usage: "the `LEVEL` of the checks: relaxed, standard or thorough"},
			&cli.StringFlag{Name: "provider", Usage: "save `NAME` as sphinx.provider"},
			&cli.StringFlag{Name: "model", Usage: "save `NAME` as sphinx.model"},
			&cli.StringFlag{Name: "base-url", Usage: "save `URL` as sphinx.baseUrl"},
			&cli.StringFlag{Name: "command", Usage: "save `COMMAND` as sphinx.command"},
			agentsFlag(),
		},
		Action: a.inRepo(a.init),
	}
}

func (a *app) init(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if g.Repo.Root == "" {
		return hint.New("the policy files need a working tree", "run this in a clone that has one")
	}
	before, err := a.settings(ctx)
	if err != nil {
		return err
	}
	choices, err := initChoices(ctx, cmd, g.Repo.Root, before)
	if err != nil {
		return err
	}
	hadPolicy := starter.HasPolicy(g.Repo.Root)
	written, err := starter.Apply(ctx, g.Repo, before, choices)
	if err != nil {
		return err
	}
	if len(written) > 0 {
		a.tell("Wrote these files. Commit them to share them with the team:")
		a.tellFiles(written)
	}
	if hadPolicy {
		a.tell("Kept the policy file as it is. To change what is covered, edit it.")
	}
	after, err := settings.Load(ctx, g.Repo)
	if err != nil {
		return err
	}
	a.tellExaminer(after, choices)
	return a.install(ctx, g, installOptions(g, after, choices.Agents))
}

func initChoices(ctx context.Context, cmd *cli.Command, root string, current *settings.Settings) (starter.Choices, error) {
	word := func(flag string) string { return strings.ToLower(strings.TrimSpace(cmd.String(flag))) }
	choices := starter.Choices{
		Workflow: word("workflow"), Level: word("level"), Provider: word("provider"),
		Model: cmd.String("model"), BaseURL: cmd.String("base-url"), Command: cmd.String("command"), Agents: cmd.StringSlice("agents"),
	}
	if _, err := agents.Choose(root, choices.Agents); err != nil {
		return choices, err
	}
	switch {
	case cmd.Bool("yes"):
		return choices, choices.Check(current)
	case settings.Agent() != "" || !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())):
		return choices, hint.New("there is no terminal to ask in", "run 'git sphinx init --yes', adding --workflow pull-requests if your team opens those")
	}
	return starter.Ask(ctx, root, current, choices, os.Getenv("TERM") == "dumb" || os.Getenv("ACCESSIBLE") != "")
}

// tellExaminer says who will ask and what leaves the machine, as the settings
// really stand: a variable outranks what init has saved.
func (a *app) tellExaminer(s *settings.Settings, choices starter.Choices) {
	for _, pair := range choices.Settings() {
		if key := pair[0]; s.Source(key) == settings.Variable(key) && !strings.EqualFold(s.Get(key), pair[1]) {
			a.say("%s is set, and overrides sphinx.%s", s.Source(key), key)
		}
	}
	text, err := doctor.Examiner(s)
	if text != "" {
		a.tell("Examiner: " + text)
	}
	if err != nil {
		a.complain(err)
	}
}
