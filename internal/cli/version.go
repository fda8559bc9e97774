package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"github.com/git-sphinx/git-sphinx/internal/code"
)

// version is that of the next release, and names its archives.
const version = "0.1.0"

type buildJSON struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	Grammars bool   `json:"grammars"`
}

func (a *app) versionCommand() *cli.Command {
	return &cli.Command{
		Name: "version", Category: groupManual, Usage: "print the version, and whether this build has the grammars",
		Flags:  []cli.Flag{jsonFlag()},
		Action: func(_ context.Context, cmd *cli.Command) error { return a.printVersion(cmd.Bool("json")) },
	}
}

func (a *app) printVersion(asJSON bool) error {
	b := buildJSON{version, builtFrom(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, code.HasGrammars}
	if asJSON {
		return a.printJSON(b)
	}
	details := b.Go + ", " + b.Platform
	if b.Commit != "" {
		details = fmt.Sprintf("%.12s, %s", b.Commit, details)
	}
	grammars := "syntax grammars: included"
	if !b.Grammars {
		grammars = "syntax grammars: missing, so it asks no built-in questions about behaviour and exempts fewer edits;\n" +
			"a build with a C compiler and CGO_ENABLED=1 has them"
	}
	return a.print(fmt.Sprintf("git sphinx %s (%s)\n%s\n", b.Version, details, grammars))
}

// builtFrom returns the commit that Go recorded, or "".
func builtFrom() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
}
