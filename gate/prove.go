package gate

import (
	"errors"
	"sync/atomic"
)

// Proving an edit trivial takes about a second for each megabyte of source. A
// person is waiting, so once proofs have failed on proofBudget bytes, the rest of
// the change is exempted by name alone. Proofs that succeed are free: a
// reformatting of any size asks nothing.
const (
	proofBudget = 1 << 20
	// A file counts as at least leastCost bytes, and at most mostCost.
	leastCost = 2 << 10
	mostCost  = 128 << 10
)

const unprovenNote = "so many files change their logic that the rest were not searched for trivial edits"

var errUnread = errors.New("the file is too large to read, or the change is")

// A prover puts one scope's edits to a classifier. It is safe for concurrent use.
type prover struct {
	classify Classifier
	// bounded is set if git may be waiting.
	bounded bool

	spent  atomic.Int64
	gaveUp atomic.Bool
}

func (p *prover) hasBudget() bool { return p != nil && (!p.bounded || p.spent.Load() < proofBudget) }

// exemption returns why an edit needs no question, or "". A nil prover exempts
// nothing.
func (p *prover) exemption(f *File, before, after []byte, mayRead bool) string {
	e := f.Edit
	sameMode := e.Old.Mode == e.New.Mode || !e.Old.Exists() || !e.New.Exists()
	if p == nil || p.classify == nil || isRuleFile(e.Path) || !sameMode || !e.Old.IsRegular() && !e.New.IsRegular() {
		return ""
	}
	var cost int64
	reason := p.classify(e.Path, func() ([]byte, []byte, error) {
		if f.TooLarge {
			return nil, nil, errUnread
		} else if !mayRead {
			p.gaveUp.Store(true)
			return nil, nil, errUnread
		}
		cost = min(max(f.Size, leastCost), mostCost)
		return before, after, nil
	})
	if reason == "" {
		p.spent.Add(cost)
	}
	return reason
}
