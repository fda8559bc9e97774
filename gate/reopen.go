package gate

import (
	"context"

	"github.com/git-sphinx/git-sphinx/receipts"
)

// Reopen withdraws the skip of a snapshot, so that its check can be passed after
// all, and returns that check. The skip stays in the log.
func (g *Gate) Reopen(ctx context.Context, s *Snapshot) (*Check, error) {
	err := g.Store.Update(ctx, func(tx *receipts.Tx) error {
		if standing, err := StandingIn(tx, s); err != nil || standing.Skip == nil {
			return err
		}
		return tx.DeleteCheck(s.ID)
	})
	if err != nil {
		return nil, err
	}
	return g.Open(ctx, s)
}
