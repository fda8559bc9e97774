package gate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// Pending returns the checks that wait for a person, newest first: those that
// are open, and those that passed and are held. Stale ones are left out.
func (g *Gate) Pending(ctx context.Context) ([]*Check, error) {
	var waiting, pending []*Check
	err := g.Store.View(ctx, func(tx *receipts.Tx) error {
		for _, saved := range tx.Checks() {
			c, err := decodeCheck(saved)
			if err != nil || c.Status == receipts.StatusPrepared {
				continue
			}
			if standing, err := StandingIn(tx, c.Snapshot); err == nil && (standing.Held() || c.unfinished() && !standing.Releases()) {
				waiting = append(waiting, c)
			}
		}
		return nil
	})
	for _, c := range waiting {
		if err := g.Revalidate(ctx, c.Snapshot); IsStale(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if !g.pushedAnyway(ctx, c) {
			pending = append(pending, c)
		}
	}
	return pending, err
}

// pushedAnyway reports whether a refused push has since landed without the gate.
func (g *Gate) pushedAnyway(ctx context.Context, c *Check) bool {
	s := c.Snapshot
	if s.Event != PrePush || s.Requested || c.Tracking == s.Head || s.rules.Policy.Mode == Advisory {
		return false
	}
	tracking, _ := g.Repo.Commit(ctx, gitx.TrackingRef(s.Remote, s.Ref)) // in doubt, it is listed
	if tracking != s.Head {
		return false
	}
	// One ref tracks all of a remote's URLs, and only one need have taken the push.
	config, err := g.Repo.Config(ctx)
	return err == nil && len(config["remote."+s.Remote+".url"]) < 2 && len(config["remote."+s.Remote+".pushurl"]) < 2
}

// Find returns the saved check whose id starts with prefix. If it has gone
// stale, the error is a [StaleError].
func (g *Gate) Find(ctx context.Context, prefix string) (c *Check, err error) {
	err = g.Store.View(ctx, func(tx *receipts.Tx) error {
		saved, err := findCheck(tx, strings.ToLower(prefix))
		if err == nil {
			c, err = decodeCheck(saved)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, g.Revalidate(ctx, c.Snapshot)
}

// ErrNoCheck means that no saved check has the id.
var ErrNoCheck = errors.New("no such check")

func findCheck(tx *receipts.Tx, prefix string) (*receipts.Check, error) {
	const advice = "'git sphinx pending' lists the open checks, and 'git sphinx check' starts the next"
	if saved, err := tx.Check(prefix); saved != nil || err != nil {
		return saved, err
	}
	matches := slices.DeleteFunc(tx.Checks(), func(c *receipts.Check) bool { return len(prefix) < 4 || !strings.HasPrefix(c.ID, prefix) })
	switch len(matches) {
	case 0:
		return nil, hint.Errorf(advice, "%w: %.70q", ErrNoCheck, prefix)
	case 1:
		return matches[0], nil
	}
	return nil, hint.Errorf(advice, "%d checks start with %s", len(matches), prefix)
}
