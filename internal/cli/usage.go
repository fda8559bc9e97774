package cli

import (
	"context"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/settings"
	"github.com/git-sphinx/git-sphinx/internal/usage"
)

func (a *app) usageCommand() *cli.Command {
	return &cli.Command{
		Name: "usage", Category: groupModels, Usage: "show this repository's model requests, tokens and cost",
		Description: "Retries count as requests. A cost is shown only where the provider reported one.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "since", Usage: "count only the last `LENGTH` of time, such as 7d"}, jsonFlag()},
		Action:      a.inRepo(a.usage),
	}
}

func (a *app) usage(ctx context.Context, cmd *cli.Command, g *gate.Gate) error {
	var since time.Time
	if cmd.IsSet("since") {
		length, ok := settings.ParseDuration(cmd.String("since"))
		if !ok {
			return hint.Errorf("give it with its unit, such as 2h or 7d", "--since %q is not a length of time", cmd.String("since"))
		}
		since = g.Store.Now().Add(-length)
	}
	requests, err := usage.Read(ctx, g.Store)
	if err != nil {
		return err
	}
	summary := usage.Summarise(requests, since)
	if cmd.Bool("json") {
		return a.printJSON(summary)
	}
	if summary.Requests == 0 {
		_, err := fmt.Fprintln(a.stdout, "No model requests.")
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODEL\tFOR\tREQUESTS\tFAILED\tTOKENS IN\tOF WHICH CACHED\tTOKENS OUT\tCOST")
	row := func(model, purpose string, t usage.Total) {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d\t%d\t%s\n", safe.Line(model), safe.Line(purpose), t.Requests, t.Failed, t.Input, t.Cached, t.Output, cost(t.Usage))
	}
	for _, group := range summary.Groups {
		row(group.Provider+" "+group.Model, group.Purpose, group.Total)
	}
	if len(summary.Groups) > 1 {
		row("all", "", summary.Total)
	}
	return table.Flush()
}

func cost(u llm.Usage) string {
	if u.Cost == nil {
		return "not reported"
	}
	return fmt.Sprintf("$%.4f", *u.Cost)
}
