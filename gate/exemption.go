package gate

import (
	"context"

	"github.com/git-sphinx/git-sphinx/gitx"
)

// Exemption returns why one edit, which must not be ignored, needs no question,
// or "". It fails with [gitx.ErrMissing] if the clone lacks one of its sides.
func (g *Gate) Exemption(ctx context.Context, edit gitx.Edit) (string, error) {
	_, exemptions, err := g.measure(ctx, &Snapshot{}, []gitx.Edit{edit}, &prover{classify: g.Exempt})
	if err != nil {
		return "", err
	}
	return exemptions[0], nil
}

// IsRuleFile reports whether an edit to the path could switch the gate off.
func IsRuleFile(path string) bool { return isRuleFile(path) }
