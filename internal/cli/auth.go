package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/internal/safe"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

func (a *app) authCommand() *cli.Command {
	address := func() cli.Flag { return a.settingFlag("base-url", "baseUrl", "take the key for the server at `URL`") }
	return &cli.Command{
		Name: "auth", Category: groupModels, Usage: "show where each provider's key comes from, or set one",
		Description: "A key comes from a variable, else the system keyring, else a file that only you can read. No key is ever printed.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      a.listKeys,
		Commands: []*cli.Command{
			{
				Name: "set", Usage: "store a key, typed unseen or read from standard input", ArgsUsage: "[PROVIDER]",
				Flags:  []cli.Flag{address(), &cli.BoolFlag{Name: "file", Usage: "use the file, even if there is a keyring"}},
				Action: a.setKey,
			},
			{Name: "clear", Usage: "remove a stored key", ArgsUsage: "[PROVIDER]", Flags: []cli.Flag{address()}, Action: a.clearKey},
		},
	}
}

// A keyRow says where one provider's key comes from.
type keyRow struct {
	Provider string `json:"provider"`
	InUse    bool   `json:"inUse"`
	Address  string `json:"address"`
	Source   string `json:"source"`
}

func (a *app) listKeys(ctx context.Context, cmd *cli.Command) error {
	s, err := a.settings(ctx)
	if err != nil {
		return err
	}
	keys := llm.UserKeys()
	var rows []keyRow
	for _, p := range llm.Providers() {
		row, err := keyRowOf(s, keys, p)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	if cmd.Bool("json") {
		return a.printJSON(rows)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  PROVIDER\tADDRESS\tKEY")
	for _, row := range rows {
		mark := map[bool]string{true: "*", false: " "}[row.InUse]
		fmt.Fprintf(table, "%s %s\t%s\t%s\n", mark, row.Provider, safe.Line(row.Address), safe.Line(row.Source))
	}
	return table.Flush()
}

func inUse(s *settings.Settings, p llm.Provider) bool {
	chosen, _ := llm.Lookup(s.Provider())
	return chosen.Name == p.Name
}

func keyRowOf(s *settings.Settings, keys llm.Keys, p llm.Provider) (keyRow, error) {
	row := keyRow{Provider: p.Name, InUse: inUse(s, p), Source: "none"}
	address := p.BaseURL
	if row.InUse && s.Get("baseUrl") != "" {
		address = s.Get("baseUrl")
	}
	if !row.InUse {
		keys = keys.OwnOnly()
	}
	if p.IsProgram() {
		row.Source = "the program's own sign-in"
	}
	if address == "" || p.IsProgram() {
		return row, nil
	}
	endpoint, err := llm.Locate(p.Name, address)
	if err != nil {
		return row, err
	}
	key, err := keys.Find(endpoint)
	row.Address, row.Source = endpoint.Origin(), key.String()
	return row, err
}

// keyEndpoint returns the endpoint that "auth set" or "auth clear" is about. It
// never repeats an argument, which may be a key typed in the wrong place.
func (a *app) keyEndpoint(ctx context.Context, cmd *cli.Command) (llm.Endpoint, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return llm.Endpoint{}, err
	}
	name := s.Provider()
	if cmd.Args().Present() {
		name = cmd.Args().First()
	}
	p, known := llm.Lookup(name)
	switch {
	case !known || cmd.NArg() > 1:
		return llm.Endpoint{}, hint.Errorf("run 'git sphinx auth "+cmd.Name+" PROVIDER' with one of: "+strings.Join(llm.Names(), ", "),
			"'auth %s' needs the name of a model provider; a key is never an argument", cmd.Name)
	case p.IsProgram():
		return llm.Endpoint{}, hint.Errorf("sign in with "+p.Name+" itself", "%s uses its own sign-in, and no key", p.Name)
	case inUse(s, p) || cmd.IsSet("base-url"):
		return llm.Locate(p.Name, s.Get("baseUrl"))
	}
	return llm.Locate(p.Name, "")
}

func (a *app) setKey(ctx context.Context, cmd *cli.Command) error {
	endpoint, err := a.keyEndpoint(ctx, cmd)
	if err != nil {
		return err
	}
	secret, err := a.readSecret(ctx, "Key for "+endpoint.Origin()+" (not shown): ")
	if err != nil {
		return err
	} else if strings.TrimSpace(secret) == "" {
		return hint.New("no key was given, so nothing has changed", "run this in a terminal and paste the key, or pipe it in")
	}
	keys := llm.UserKeys()
	place, err := keys.Store(endpoint, secret, cmd.Bool("file"))
	if err != nil {
		return err
	}
	a.say("the key for %s is now in %s", endpoint.Origin(), place)
	a.noteKeyVariable(keys, endpoint, place)
	return nil
}

func (a *app) clearKey(ctx context.Context, cmd *cli.Command) error {
	endpoint, err := a.keyEndpoint(ctx, cmd)
	if err != nil {
		return err
	}
	keys := llm.UserKeys()
	places, err := keys.Clear(endpoint)
	if len(places) > 0 {
		a.say("removed the key for %s from %s", endpoint.Origin(), strings.Join(places, " and "))
	} else if err == nil {
		a.say("no key was stored for %s", endpoint.Origin())
	}
	a.noteKeyVariable(keys, endpoint, "")
	return err
}

// noteKeyVariable says so if the key in force is not the one in place.
func (a *app) noteKeyVariable(keys llm.Keys, endpoint llm.Endpoint, place string) {
	if key, _ := keys.Find(endpoint); key.Source != "" && key.Source != place {
		a.say("the key in %s is used while that is set", key.Source)
	}
}

// readSecret reads a line without echo from a terminal, or else all of standard input.
func (a *app) readSecret(ctx context.Context, prompt string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(a.stdin, 64<<10)) }
	if file, ok := a.stdin.(*os.File); ok {
		if state, err := term.GetState(int(file.Fd())); err == nil {
			// Ctrl-C must not leave the terminal without its echo.
			defer func() { _ = term.Restore(int(file.Fd()), state); fmt.Fprintln(a.stderr) }()
			fmt.Fprint(a.stderr, safe.Line(prompt))
			read = func() ([]byte, error) { return term.ReadPassword(int(file.Fd())) }
		}
	}
	var secret []byte
	done := make(chan error, 1)
	go func() {
		var err error
		secret, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return string(secret), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
