// Package gate decides whether git may go on. It captures snapshots, works out
// what in them is still to be explained, and releases git only on stored state.
// It knows no quiz, model, screen or grammar.
package gate

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Gate guards one worktree of a repository.
type Gate struct {
	Repo  *gitx.Repo
	Store *receipts.Store
	// Exempt, if set, recognises edits that are not worth a question.
	Exempt Classifier
	// Settings, if set, is called only when they are needed, since reading them
	// costs a git process.
	Settings func(context.Context) (Settings, error)

	// lastPolicy spares revalidation the objects that capture has read.
	lastPolicy atomic.Pointer[committedPolicy]
}

// A Classifier returns why an edit to a regular file is exempt, or "". It calls
// load if the content matters, which gives nil for a side that does not exist.
// It must be safe for concurrent use.
type Classifier func(path string, load func() (before, after []byte, err error)) (reason string)

// Settings are the person's own settings that bear on the gate.
type Settings struct {
	ReceiptLife time.Duration
	// Trunks are more remote-tracking refs that count as trunk.
	Trunks []string
}

// New returns the gate of a repository, with default settings and no classifier.
func New(repo *gitx.Repo) *Gate {
	return &Gate{Repo: repo, Store: receipts.Open(repo.CommonDir)}
}

func (g *Gate) settings(ctx context.Context) (Settings, error) {
	if g.Settings == nil {
		return Settings{ReceiptLife: 168 * time.Hour}, nil
	}
	return g.Settings(ctx)
}

// Rules reads the rules that are in the working tree now or, in a bare
// repository, those of HEAD.
func (g *Gate) Rules() (*Rules, error) {
	if g.Repo.Root == "" {
		return RulesAt(context.Background(), g.Repo, "HEAD")
	}
	return LoadRules(g.Repo.Root)
}
