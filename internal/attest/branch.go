package attest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/gitx"
	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Branch is a line of work whose receipts are to be attested.
type Branch struct {
	// Source and Destination are its full names here and on the remote. They are
	// "" for a detached HEAD.
	Source, Destination string
	Head                string
	// Remote is where it is pushed, or "".
	Remote string
}

// CurrentBranch returns the branch that is checked out.
func CurrentBranch(ctx context.Context, g *gate.Gate) (Branch, error) {
	target, update, err := g.NextPush(ctx)
	switch {
	case err != nil && !errors.Is(err, gate.ErrNoBranch) && !errors.Is(err, gate.ErrNoRemote):
		return Branch{}, err
	case update.New == "":
		return Branch{}, hint.Wrap(gate.ErrNoBranch, "commit and pass a check first")
	case errors.Is(err, gate.ErrNoBranch):
		return Branch{Head: update.New}, nil
	}
	return Branch{Source: update.Source, Destination: update.Ref, Head: update.New, Remote: target.Remote}, nil
}

// Trunk returns the remote-tracking ref that the branch will be verified
// against, by its short name, and where the branch leaves it. Both are "" if it
// has none.
func (b Branch) Trunk(ctx context.Context, g *gate.Gate) (name, fork string, err error) {
	trunks, err := g.Trunks(ctx, cmp.Or(b.Remote, "origin"))
	if err != nil || len(trunks) == 0 {
		return "", "", err
	}
	fork, err = g.Repo.MergeBase(ctx, b.Head, trunks[0].ID)
	if err != nil || fork == "" {
		return "", "", err
	}
	return strings.TrimPrefix(trunks[0].Name, "refs/remotes/"), fork, nil
}

// A history is what the store holds about a branch.
type history struct {
	fork     string
	receipts []*receipts.Receipt
	skips    []Statement
	// held counts the passes that wait for the person's word.
	held int
}

func readHistory(ctx context.Context, g *gate.Gate, b Branch) (h history, err error) {
	if _, h.fork, err = b.Trunk(ctx, g); err != nil {
		return h, err
	}
	edits, err := g.Repo.Edits(ctx, cmp.Or(h.fork, b.Head), b.Head)
	if err != nil {
		return h, err
	}
	own := newOwnership(b, edits)
	err = g.Store.View(ctx, func(tx *receipts.Tx) error {
		h.skips = own.skips(tx)
		for _, r := range own.receipts(tx) {
			if !r.Held {
				h.receipts = append(h.receipts, r)
			} else if r.Outcome == receipts.Passed {
				h.held++
			}
		}
		return nil
	})
	return h, err
}

// passes returns a statement, less its repository, of each check that was
// answered. A carried receipt adds nothing to those of its parents.
func (h history) passes() []Statement {
	var statements []Statement
	for _, r := range h.receipts {
		if r.Outcome == receipts.Passed {
			s := Statement{Destination: r.Ref, Outcome: Passed, Level: gate.Level(r.Level), Examiner: examinerKind(r), Time: r.PassedAt, Edits: r.Edits}
			statements = append(statements, s.split()...)
		}
	}
	return statements
}

func examinerKind(r *receipts.Receipt) string {
	switch {
	case !r.UsedModel():
		return builtinExaminer
	case slices.Contains(strings.Split(r.Examiner, "+"), commandExaminer):
		return commandExaminer
	}
	return modelExaminer
}

// An ownership tells a branch's records from the others: they name the branch
// or its head, or lead to its content, which outlives a new name and a rebase.
type ownership struct {
	branch  Branch
	content map[version]bool
	parents map[string]bool
	// forked are the versions at the trunk, where the branch's past ends.
	forked map[version]bool
}

// A version is a file at some time.
type version struct {
	path string
	side gitx.Side
}

func newOwnership(b Branch, edits []gitx.Edit) *ownership {
	o := &ownership{branch: b, content: map[version]bool{}, parents: map[string]bool{}, forked: map[version]bool{}}
	for _, e := range edits {
		o.content[version{e.Path, e.New}], o.forked[version{e.Path, e.Old}] = true, true
	}
	return o
}

// claim reports whether a record is the branch's, and so those it builds on.
func (o *ownership) claim(r *receipts.Receipt) bool {
	leadsHere := func(e gitx.Edit) bool { return o.content[version{e.Path, e.New}] }
	named := r.Ref != "" && (r.Ref == o.branch.Source || r.Ref == o.branch.Destination)
	pushed := r.Head == o.branch.Head && r.Event == string(gate.PrePush)
	if !named && !pushed && !o.parents[r.ID] && !slices.ContainsFunc(r.Edits, leadsHere) {
		return false
	}
	for _, id := range r.Parents {
		o.parents[id] = true
	}
	for _, e := range r.Edits {
		if before := (version{e.Path, e.Old}); leadsHere(e) && e.Old.Exists() && !o.forked[before] {
			o.content[before] = true
		}
	}
	return true
}

// receipts goes from the newest, so it meets each before those it builds on.
func (o *ownership) receipts(tx *receipts.Tx) []*receipts.Receipt {
	return slices.DeleteFunc(tx.Receipts(), func(r *receipts.Receipt) bool { return !r.Live(tx.Now()) || !o.claim(r) })
}

func (o *ownership) skips(tx *receipts.Tx) []Statement {
	var statements []Statement
	for _, saved := range tx.Checks() {
		var c gate.Check
		if !saved.Skip.Live(tx.Now()) || json.Unmarshal(saved.Subject, &c) != nil || c.Snapshot == nil || c.Scope == nil {
			continue
		}
		s := Statement{Destination: c.Snapshot.Ref, Outcome: Skipped, Reason: saved.Skip.Reason, Time: saved.Skip.At, Edits: c.Scope.Edits()}
		if o.claim(&receipts.Receipt{Event: string(c.Snapshot.Event), Ref: s.Destination, Head: c.Snapshot.Head, Edits: s.Edits, Parents: c.Scope.Parents}) {
			statements = append(statements, s.split()...)
		}
	}
	return statements
}
