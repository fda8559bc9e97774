// Package usage records the requests made to models, and caps them. It keeps
// counts only: never a prompt, a reply or a key.
package usage

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/git-sphinx/git-sphinx/internal/hint"
	"github.com/git-sphinx/git-sphinx/internal/llm"
	"github.com/git-sphinx/git-sphinx/receipts"
)

const journal = "usage"

// The purposes of a request.
const (
	Check    = "check"
	Practice = "practice"
	Ask      = "ask"
	Eval     = "eval"
)

// A Request is one entry of the journal.
type Request struct {
	At       time.Time `json:"at"`
	Provider string    `json:"provider"`
	Model    string    `json:"model"`
	Purpose  string    `json:"purpose"`
	// Check is the id of the check that the request served, if any.
	Check  string `json:"check,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	llm.Usage
}

// A Meter is an [llm.Meter] that writes to the journal.
type Meter struct {
	// Store is nil outside a repository.
	Store *receipts.Store
	// Label is copied into each entry.
	Label Request
	// Limit caps the requests of Label.Check, from all processes, or else those
	// of this meter.
	Limit int

	mu  sync.Mutex
	own Total
}

// Left returns how many more requests may be made.
func (m *Meter) Left() int {
	made := 0
	if m.Store != nil && m.Label.Check != "" {
		// A journal that cannot be read leaves this meter's own count to go by.
		all, _ := Read(context.Background(), m.Store)
		made = len(slices.DeleteFunc(all, func(r Request) bool { return r.Check != m.Label.Check }))
	}
	return m.Limit - max(made, m.Total().Requests)
}

// Allow implements [llm.Meter].
func (m *Meter) Allow() error {
	if m.Left() > 0 {
		return nil
	}
	return hint.Errorf("raise the cap with 'git config sphinx.maxModelCalls N'; 'git sphinx usage' shows what was used",
		"the cap of %d model request(s), sphinx.maxModelCalls, is reached", m.Limit)
}

// Record implements [llm.Meter]. A request that was cancelled is recorded too.
func (m *Meter) Record(usage llm.Usage, failed bool) {
	entry := m.Label
	entry.Usage, entry.Failed = usage, failed
	m.mu.Lock()
	m.own.add(entry)
	m.mu.Unlock()
	if m.Store == nil {
		return
	}
	// A reply that has been paid for is not thrown away over its bookkeeping.
	err := m.Store.Update(context.Background(), func(tx *receipts.Tx) error {
		entry.At = tx.Now()
		return tx.Append(journal, entry)
	})
	if err != nil && m.Store.Warn != nil {
		m.Store.Warn(err)
	}
}

// Total sums the requests that this meter has recorded.
func (m *Meter) Total() Total {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.own
}

// Read returns the journal, oldest first.
func Read(ctx context.Context, store *receipts.Store) (requests []Request, err error) {
	err = store.View(ctx, func(tx *receipts.Tx) error {
		requests = receipts.Journal[Request](tx, journal)
		return nil
	})
	return requests, err
}

// A Total is the sum of some requests.
type Total struct {
	Requests int `json:"requests"`
	Failed   int `json:"failed"`
	llm.Usage
}

func (t *Total) add(r Request) {
	t.Requests, t.Usage = t.Requests+1, t.Add(r.Usage)
	if r.Failed {
		t.Failed++
	}
}

// A Group is the total of one model for one purpose.
type Group struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Purpose  string `json:"purpose"`
	Total
}

// A Summary is a total with its parts.
type Summary struct {
	Total
	Groups []Group `json:"groups"`
}

// Summarise adds up the requests made at or after a time, busiest group first.
func Summarise(requests []Request, since time.Time) Summary {
	s := Summary{Groups: []Group{}}
	for _, r := range requests {
		if r.At.Before(since) {
			continue
		}
		i := slices.IndexFunc(s.Groups, func(g Group) bool { return g.Provider == r.Provider && g.Model == r.Model && g.Purpose == r.Purpose })
		if i < 0 {
			i, s.Groups = len(s.Groups), append(s.Groups, Group{Provider: r.Provider, Model: r.Model, Purpose: r.Purpose})
		}
		s.add(r)
		s.Groups[i].add(r)
	}
	slices.SortStableFunc(s.Groups, func(a, b Group) int { return cmp.Compare(b.Requests, a.Requests) })
	return s
}
