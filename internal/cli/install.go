package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/install"
	"github.com/git-sphinx/git-sphinx/internal/doctor"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

func (a *app) installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", Category: groupStart, Usage: "put the hooks in this repository",
		Description: "Hooks that are there go on running. Nothing outside the repository is written, and a second run changes nothing.",
		Flags: []cli.Flag{
			agentsFlag(),
			&cli.BoolFlag{Name: "files", Usage: "write hook files even on git 2.54 or newer, for clients with an older git"},
			jsonFlag(),
		},
		Action: a.inRepo(func(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
			s, err := a.settings(ctx)
			if err != nil {
				return err
			}
			options := installOptions(g, s, cmd.StringSlice("agents"))
			options.Files = cmd.Bool("files")
			if !cmd.Bool("json") {
				return a.install(ctx, g, options)
			}
			report, err := install.Install(ctx, g.Repo, options)
			if err != nil {
				return err
			}
			return a.printJSON(report)
		}),
	}
}

func agentsFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "agents", Usage: "also set up these coding agents: a `LIST` of claude, codex, cursor, gemini and opencode, or auto"}
}

func installOptions(g *gate.Gate, s *settings.Settings, agents []string) install.Options {
	options := install.Options{Prepare: s.UsesModel(), Agents: agents}
	if rules, err := g.Rules(); err == nil { // a broken policy is reported afterwards
		options.Ceilings = rules.Policy.Ceilings != gate.Ceilings{}
	}
	if provider, known := llm.Lookup(s.Provider()); known && provider.KeyVariable != "" {
		options.Forward = []string{provider.KeyVariable}
	} else if known && provider.IsProgram() {
		if found, err := llm.Describe(s); err == nil {
			options.ModelProgram = found.Destination
		}
	}
	if s.Source("apiKey") == settings.Variable("apiKey") {
		options.Forward = append(options.Forward, settings.Variable("apiKey"))
	}
	return options
}

// install installs, and says what was done and what is now covered.
func (a *app) install(ctx context.Context, g *gate.Gate, options install.Options) error {
	report, err := install.Install(ctx, g.Repo, options)
	if err != nil {
		a.tell(report.Notes...)
		return err
	}
	if report.Changed {
		a.tell("Installed the hooks:")
	} else {
		a.tell("The hooks are already installed:")
	}
	for _, hook := range report.Hooks {
		a.tell(fmt.Sprintf("  %-13s %s", hook.Event, hook.Where))
	}
	a.tell(report.Notes...)
	switch names := strings.Join(report.Agents, ", "); {
	case len(report.AgentFiles) > 0:
		a.tell("Set up " + names + ". Commit these files to share that with the team:")
		a.tellFiles(report.AgentFiles)
	case names != "":
		a.tell("Already set up: " + names + ".")
	case len(options.Agents) > 0:
		a.tell("Found no coding agent. Name yours, as in: git sphinx install --agents claude")
	}
	return a.tellCoverage(ctx, g)
}

func (a *app) tellCoverage(ctx context.Context, g *gate.Gate) error {
	rules, err := g.Rules()
	if err != nil {
		a.say("the hooks will refuse until this is mended:")
		a.complain(err)
		return nil
	}
	covered, message, err := doctor.Coverage(ctx, g.Repo, rules.Policy)
	if err != nil {
		return err
	}
	a.tell("The policy "+doctor.Describe(rules.Policy)+".", strings.ToUpper(message[:1])+message[1:]+".")
	if !covered && rules.PolicyFile == "" {
		a.tell("If your team opens pull requests, run 'git sphinx init' to cover their branches.")
	}
	return nil
}

// tell prints lines of a command's result.
func (a *app) tell(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(a.stdout, safe.Line(line))
	}
}

func (a *app) tellFiles(files []string) {
	for _, file := range files {
		a.tell("  " + file)
	}
}

func (a *app) uninstallCommand() *cli.Command {
	return &cli.Command{
		Name: "uninstall", Category: groupStart, Usage: "take the hooks and agents' settings out again",
		Description: "Hooks that were there before are put back. Receipts and the policy files stay.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      a.inRepo(a.uninstall),
	}
}

func (a *app) uninstall(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	if err := refuseAgent("do this"); err != nil {
		return err
	}
	report, err := install.Uninstall(ctx, g.Repo)
	switch {
	case cmd.Bool("json") && err == nil:
		return a.printJSON(report)
	case cmd.Bool("json"):
		return err
	case err == nil && report.Changed:
		a.tell("Uninstalled. Receipts and the policy files stay.")
	case err == nil:
		a.tell("Nothing was installed here.")
	}
	a.tell(report.Notes...)
	if len(report.AgentFiles) > 0 {
		a.tell("Took the agents' entries out of:")
		a.tellFiles(report.AgentFiles)
	}
	return err
}
