// Package mcp serves coding agents over the Model Context Protocol. Its tools
// tell an agent where the gate stands, and let it hand a check to the person,
// who is asked through the client's forms.
//
// Two audiences are kept apart. Forms are for the person. Tool results and
// request state are for the agent, and hold no question, key, answer or
// feedback, no page's address, and no way around the gate.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/status"
	"github.com/git-sphinx/git-sphinx/internal/ui"
)

// A Project is the repository, opened for one request, so that a server which
// runs for days works with today's settings.
type Project struct {
	Gate *gate.Gate
	// Status returns a report without pages.
	Status func(context.Context) (*status.Report, error)
	// Compare returns the change in a range, and stores nothing.
	Compare func(ctx context.Context, text string) (*gate.Check, error)
	// Sit opens a session on a saved check.
	Sit   func(context.Context, *gate.Check) (ui.Check, error)
	Close func()
}

// An Opener opens the project.
type Opener func(context.Context) (*Project, error)

const instructions = "git sphinx holds a protected push or commit until its author has answered a few questions about the change. " +
	"The questions are for the person, never for you. When git refuses and names 'git sphinx check', call the check tool: " +
	"it asks the person directly. Once it reports that git may go on, run the same git command again."

// NewServer returns the server. It reads nothing until a tool is called.
func NewServer(version string, open Opener) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "sphinx", Title: "git sphinx", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	readOnly := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	sdk.AddTool(server, &sdk.Tool{
		Name: "status", Title: "Gate status", Annotations: readOnly,
		Description: "Say whether the gate is on, what it covers, which checks wait for the person, and how far along they are.",
	}, reading(open, readStatus))
	sdk.AddTool(server, &sdk.Tool{
		Name: "preview", Title: "Preview a push", Annotations: readOnly,
		Description: "Say what 'git push' (or 'git commit') would meet now: whether it needs a check, on which files, and what is left out. It stores nothing.",
	}, reading(open, readPreview))
	sdk.AddTool(server, &sdk.Tool{
		Name: "risk", Title: "Rank a change by risk", Annotations: readOnly,
		Description: "Rank the files and functions of a change by how much a mistake in them could hide. " +
			"Each function has its complexity before and after, and the trail of lines that make it up.",
	}, reading(open, readRisk))
	sdk.AddTool(server, &sdk.Tool{
		Name: "check", Title: "Ask the person", Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false)},
		Description: "Ask the person the open check, in forms that only they see, and wait while they answer. " +
			"You get its status and progress, never its questions. Do not call it again after they decline, unless they ask.",
	}, (&asker{open: open}).call)
	return server
}

// Serve speaks the protocol on a pair of streams until the client closes them.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// reading makes the handler of a tool that only reads.
func reading[In, Out any](open Opener, read func(context.Context, *Project, In) (Out, error)) sdk.ToolHandlerFor[In, Out] {
	return func(ctx context.Context, _ *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		p, err := open(ctx)
		if err == nil {
			defer p.Close()
			out, err = read(ctx, p, in)
		}
		return nil, out, forAgent(err)
	}
}

// forAgent spells out an error's advice, less any that names a way around the
// gate. An examiner's error must not come here, since it may quote a question.
func forAgent(err error) error {
	if err == nil {
		return nil
	}
	if advice := strings.Join(withoutBypasses(strings.Split(hint.Of(err), "\n")), "\n"); advice != "" {
		return fmt.Errorf("%w\nhint: %s", err, advice)
	}
	return err
}

func withoutBypasses(advice []string) (kept []string) {
	bypass := regexp.MustCompile(`no-verify|sphinx (skip|pause|uninstall)`)
	for _, line := range advice {
		if !bypass.MatchString(line) {
			kept = append(kept, line)
		}
	}
	return kept
}
