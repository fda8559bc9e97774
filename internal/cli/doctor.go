package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/doctor"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Category: groupStart, Usage: "prove that the hooks fire here, and check the rest",
		Description: "It pushes nothing and calls no model. Each fault comes with its remedy, and makes the exit code 2.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      a.inRepo(a.doctor),
	}
}

func (a *app) doctor(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	s, err := a.settings(ctx)
	if err != nil {
		return err
	}
	report := doctor.Examine(ctx, g.Repo, s)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case cmd.Bool("json"):
		err = a.printJSON(report)
	default:
		a.tellFindings(report.Findings)
	}
	if err == nil && !report.OK {
		return exitCode(exitRefused)
	}
	return err
}

func (a *app) tellFindings(findings []doctor.Finding) {
	for _, f := range findings {
		status, name, text := string(f.Status), f.Name, f.Message
		if f.Status == doctor.Fault {
			status = "FAULT"
		}
		if f.Remedy != "" {
			text += "\nhint: " + f.Remedy
		}
		for line := range strings.SplitSeq(text, "\n") {
			a.tell(fmt.Sprintf("%-5s  %-10s  %s", status, name, line))
			status, name = "", ""
		}
	}
}
