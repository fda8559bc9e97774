package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/exempt"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/settings"
)

// An app is one run of the program. It opens the repository and reads the
// settings on first need, since each costs a git process.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// flags override settings, by key.
	flags map[string]string

	mu          sync.Mutex
	openedGate  *gate.Gate
	ownSettings *settings.Settings
}

// gate returns the gate of the repository that the program was run in.
func (a *app) gate(ctx context.Context) (*gate.Gate, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.openedGate == nil {
		repo, err := gitx.Open(ctx)
		if err != nil {
			return nil, err
		}
		g := gate.New(repo)
		g.Exempt, g.Settings, g.Store.Warn = exempt.Classify, a.gateSettings, a.complain
		a.openedGate = g
	}
	return a.openedGate, nil
}

// settings returns the person's own settings, outside a repository too.
func (a *app) settings(ctx context.Context) (*settings.Settings, error) {
	var repo *gitx.Repo
	if g, err := a.gate(ctx); err == nil {
		repo = g.Repo
	} else if !errors.Is(err, gitx.ErrNotRepository) {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ownSettings == nil {
		s, err := settings.Load(ctx, repo)
		if err != nil {
			return nil, err
		}
		for key, value := range a.flags {
			s.Override(key, value)
		}
		a.ownSettings = s
	}
	return a.ownSettings, nil
}

func (a *app) gateSettings(ctx context.Context) (gate.Settings, error) {
	s, err := a.settings(ctx)
	if err != nil {
		return gate.Settings{}, err
	}
	life, err := s.ReceiptLife()
	return gate.Settings{ReceiptLife: life, Trunks: s.List("trunk")}, err
}

func (a *app) close() {
	if a.openedGate != nil {
		a.openedGate.Repo.Close()
	}
}

// printJSON prints the one value of a command's --json form.
func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// refuseAgent refuses what only the person may do, such as "skip a check", if a
// coding agent is the caller.
func refuseAgent(what string) error {
	marker := settings.Agent()
	if marker == "" {
		return nil
	}
	return hint.Refuse(fmt.Errorf("only a person may %s, and a coding agent is running this (%s is set)", what, marker), handOver)
}

const handOver = "stop here, and ask the person to run 'git sphinx check' in their own terminal"
