// Package status reports what the gate would do, and what it has done. It stores
// nothing, and calls neither the network nor an examiner.
package status

import (
	"context"
	"slices"
	"time"

	"github.com/git-sphinx/git-sphinx/gate"
	"github.com/git-sphinx/git-sphinx/internal/say"
	"github.com/git-sphinx/git-sphinx/receipts"
)

// A Report is the state of the gate in one worktree.
type Report struct {
	// Branch is a full name, or "" if HEAD is detached.
	Branch string `json:"branch"`
	// Installed is set if git runs the hooks for the policy's events.
	Installed  bool            `json:"installed"`
	Examiner   string          `json:"examiner"`
	Policy     gate.Policy     `json:"policy"`
	PolicyFile string          `json:"policyFile"`
	Paused     *receipts.Pause `json:"paused,omitempty"`

	Push   Outlook `json:"push"`
	Commit Outlook `json:"commit"`

	Pending []Check `json:"pending"`
	// Receipts are the newest that are live, and Log the newest ways out.
	Receipts []Receipt        `json:"receipts"`
	Log      []receipts.Entry `json:"log"`
	FirstTry FirstTry         `json:"firstTry"`
	// Unsent describes what is still to be attested or published.
	Unsent []string `json:"unsent"`
}

// FirstTry counts the checks that were passed, and those passed without a miss.
type FirstTry struct {
	Clean  int `json:"clean"`
	Checks int `json:"checks"`
}

// A Check is one that waits for a person.
type Check struct {
	ID     string          `json:"id"`
	Status receipts.Status `json:"status"`
	Event  gate.Event      `json:"event"`
	Ref    string          `json:"ref"`
	Remote string          `json:"remote"`
	// Held is set if it has passed, and git waits for the person's word.
	Held bool `json:"held,omitempty"`
	// Page is the address of a live browser page.
	Page string `json:"page,omitempty"`

	summary string
}

// A Receipt is a pass, without its edits.
type Receipt struct {
	ID        string           `json:"id"`
	Outcome   receipts.Outcome `json:"outcome"`
	Event     string           `json:"event"`
	Ref       string           `json:"ref"`
	Remote    string           `json:"remote"`
	Head      string           `json:"head"`
	Examiner  string           `json:"examiner"`
	Via       string           `json:"via"`
	Misses    int              `json:"misses"`
	Parents   []string         `json:"parents,omitempty"`
	Held      bool             `json:"held,omitempty"`
	PassedAt  time.Time        `json:"passedAt"`
	ExpiresAt time.Time        `json:"expiresAt"`
}

// recent is how many receipts and log entries a report holds.
const recent = 5

// Read makes a report. The caller adds what the gate does not know: the hooks,
// the examiner, pages and attestations.
func Read(ctx context.Context, g *gate.Gate) (*Report, error) {
	rules, err := g.Rules()
	if err != nil {
		return nil, err
	}
	r := &Report{Policy: rules.Policy, PolicyFile: rules.PolicyFile, Receipts: []Receipt{}, Log: []receipts.Entry{}, Unsent: []string{}}
	if r.Branch, err = g.Repo.Branch(ctx); err != nil {
		return nil, err
	}
	if r.Pending, err = Pending(ctx, g); err != nil {
		return nil, err
	}
	var all []*receipts.Receipt
	err = g.Store.View(ctx, func(tx *receipts.Tx) (err error) {
		all = tx.Receipts()
		r.addHistory(all, tx.Entries(), tx.Now())
		r.Paused, err = tx.Pause()
		return err
	})
	if err != nil {
		return nil, err
	}
	f := forecaster{gate: g, report: r, receipts: all}
	r.Push, r.Commit = f.push(ctx), f.commit(ctx)
	return r, context.Cause(ctx)
}

func (r *Report) addHistory(all []*receipts.Receipt, log []receipts.Entry, now time.Time) {
	for _, receipt := range all {
		if receipt.Live(now) && len(r.Receipts) < recent {
			r.Receipts = append(r.Receipts, summarise(receipt))
		}
		if receipt.Outcome == receipts.Passed {
			if r.FirstTry.Checks++; receipt.Misses == 0 {
				r.FirstTry.Clean++
			}
		}
	}
	// Skips are kept apart, so that a run of unchecked pushes does not hide them.
	room := map[bool]int{true: recent, false: recent}
	for _, entry := range slices.Backward(log) {
		isSkip := entry.Action == receipts.ActionSkip
		if room[isSkip]--; room[isSkip] >= 0 {
			r.Log = append(r.Log, entry)
		}
	}
}

func summarise(r *receipts.Receipt) Receipt {
	return Receipt{
		ID: r.ID, Outcome: r.Outcome, Event: r.Event, Ref: r.Ref, Remote: r.Remote, Head: r.Head, Examiner: r.Examiner,
		Via: r.Via, Misses: r.Misses, Parents: r.Parents, Held: r.Held, PassedAt: r.PassedAt, ExpiresAt: r.ExpiresAt,
	}
}

// Receipts returns every receipt, newest first.
func Receipts(ctx context.Context, g *gate.Gate) ([]Receipt, error) {
	all := []Receipt{}
	err := g.Store.View(ctx, func(tx *receipts.Tx) error {
		for _, r := range tx.Receipts() {
			all = append(all, summarise(r))
		}
		return nil
	})
	return all, err
}

// Pending returns the checks that wait for a person, newest first.
func Pending(ctx context.Context, g *gate.Gate) ([]Check, error) {
	open, err := g.Pending(ctx)
	pending := []Check{}
	for _, c := range open {
		s := c.Snapshot
		pending = append(pending, Check{
			ID: s.ID, Status: c.Status, Event: s.Event, Ref: s.Ref, Remote: s.Remote, Held: c.Status == receipts.StatusPassed,
			summary: s.Describe() + " (" + say.Size(c.Scope) + ")",
		})
	}
	return pending, err
}
