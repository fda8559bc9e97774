package starter

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"github.com/git-sphinx/git-sphinx/internal/agents"
	"github.com/git-sphinx/git-sphinx/internal/doctor"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

// Ask completes the choices at the terminal. It returns [context.Canceled] if
// the person backs out. Each step is a form of its own, since what it asks
// depends on the last, and that also works in the plain line mode.
func Ask(ctx context.Context, root string, current *settings.Settings, c Choices, plain bool) (Choices, error) {
	ask := func(fields ...huh.Field) error {
		if len(fields) == 0 {
			return nil
		}
		err := huh.NewForm(huh.NewGroup(fields...)).WithAccessible(plain).WithOutput(os.Stderr).RunWithContext(ctx)
		if errors.Is(err, huh.ErrUserAborted) {
			return context.Canceled
		}
		return err
	}
	if !HasPolicy(root) {
		if err := ask(workflowField(&c)); err != nil {
			return c, err
		}
	}
	c.Provider = cmp.Or(c.Provider, current.Provider())
	if err := ask(providerField(&c)); err != nil {
		return c, err
	}
	if err := ask(detailFields(&c, c.Over(current))...); err != nil {
		return c, err
	}
	if err := c.Check(current); err != nil {
		return c, err
	}
	if seen := agents.Detect(root); len(seen) > 0 && len(c.Agents) == 0 {
		c.Agents = seen
		err := ask(huh.NewMultiSelect[string]().Title("Set up these coding agents?").
			Description("They are told to hand the questions to you, and kept from switching hooks off.").
			Options(huh.NewOptions(agents.Names()...)...).Height(len(agents.Names()) + 3).Value(&c.Agents))
		if err != nil {
			return c, err
		}
	}
	examiner, _ := doctor.Examiner(c.Over(current))
	agreed := true
	err := ask(huh.NewConfirm().Title("Examiner: " + safe.Text(examiner) + "\nWrite the files and install the hooks?").WithButtonAlignment(lipgloss.Left).Value(&agreed))
	if err == nil && !agreed {
		err = context.Canceled
	}
	return c, err
}

func workflowField(c *Choices) huh.Field {
	return huh.NewSelect[string]().Title("How do changes reach your main branch?").Value(&c.Workflow).Options(
		huh.NewOption("We push to it: cover main", PushToMain),
		huh.NewOption("We open pull requests: cover every branch but wip/*", PullRequests),
	)
}

func providerField(c *Choices) huh.Field {
	options := []huh.Option[string]{huh.NewOption("Built in: no account, and nothing leaves this machine", "builtin")}
	for _, p := range llm.Providers() {
		kind := "a hosted model"
		switch {
		case p.IsProgram():
			kind = "the program that you are signed in to"
		case p.Local:
			kind = "a model on this machine"
		case p.KeyVariable == "":
			kind = "any server with that API"
		case os.Getenv(p.KeyVariable) != "":
			kind += " (" + p.KeyVariable + " is set)"
		}
		options = append(options, huh.NewOption(p.Name+": "+kind, p.Name))
	}
	options = append(options, huh.NewOption("command: a program of your own", "command"))
	return huh.NewSelect[string]().Title("Who writes the questions?").Value(&c.Provider).Options(options...)
}

// detailFields asks for what the chosen examiner cannot do without.
func detailFields(c *Choices, s *settings.Settings) (fields []huh.Field) {
	need := func(key, title string, value *string) {
		if s.Get(key) == "" {
			fields = append(fields, huh.NewInput().Title(title).Value(value).Validate(notBlank))
		}
	}
	p, isModel := llm.Lookup(c.Provider)
	if c.Provider == "command" {
		need("command", "Which shell command?", &c.Command)
	}
	if isModel && !p.IsProgram() && p.BaseURL == "" {
		need("baseUrl", "What is the server's base URL?", &c.BaseURL)
	}
	if isModel && !p.IsProgram() && p.Model == "" {
		need("model", "Which model?", &c.Model)
	}
	return fields
}

func notBlank(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("this examiner needs an answer here")
	}
	return nil
}
